import type { Command } from 'commander';
import { annotationOptions } from './annotation-files.js';

/** Adds `vtg score`. */
export function addScoreCommand(program: Command): void {
  annotationOptions(program.command('score'));
}
