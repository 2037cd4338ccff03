import type { Problem } from '../../shared/records.js';
import type { SignalName, Weights } from '../../shared/rows.js';
import type { Database } from '../database.js';
import { storedWeights } from './judge.js';

/** A row of `terms`. */
export interface StoredTerm {
  file: string;
  /** 0 for the file; its tests count from 1. */
  unit: number;
  term: string;
  component: SignalName;
  points: number;
  reason: string;
}

export interface StoredTerms {
  terms: StoredTerm[];
  mostPoints: Weights;
}

export async function readTerms(database: Database, repo: string): Promise<StoredTerms> {
  const terms = await database.objects<StoredTerm>('score/explain-terms', repo);
  return { terms, mostPoints: await readMostPoints(database) };
}

export function readProblems(database: Database, repo: string): Promise<Problem[]> {
  return database.objects<Problem>('score/explain-problems', repo);
}

/** The most points that each component can add, which is its weight once all are scaled to total 100. */
async function readMostPoints(database: Database): Promise<Weights> {
  const { strength, ...components } = await storedWeights(database);
  const weights = Object.entries(components);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return Object.fromEntries(
    weights.map(([name, weight]) => [name, Math.round((1000 * weight) / total) / 10]),
  ) as Weights;
}
