export async function charge(customer, cents) {
  return { customer: customer.id, cents, status: 'paid' };
}
