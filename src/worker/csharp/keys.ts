/**
 * C# files see each other without imports, and the linker knows a definition by its name alone. So the names under
 * which definitions are offered, and asked for, say who may use them: a private `Run` must not pass for another class's.
 */

export function memberKey(type: string, member: string): string {
  return `${type}.${member}`;
}

/** What making an instance of a class sets going. */
export function typeKey(type: string): string {
  return `new ${type}`;
}

/** What runs after each test of a class. */
export function teardownKey(type: string): string {
  return `~${type}`;
}

/** A class as the attribute that it makes. */
export function attributeKey(attribute: string): string {
  return `[${attribute}]`;
}
