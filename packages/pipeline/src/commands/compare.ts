import type { Command } from 'commander';
import { annotationOptions } from './annotation-files.js';

/** Adds `vtg compare`. */
export function addCompareCommand(program: Command): void {
  annotationOptions(program.command('compare'));
}
