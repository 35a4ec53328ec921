import type { Command } from 'commander';

/** Adds `vtg report`. Its code is imported when it runs, so that other commands do not load tfjs. */
export function addReportCommand(program: Command): void {
  program
    .command('report')
    .description('write one page with the curves and scores of runs, and the video-blind twin of each')
    .argument('<runs...>', 'folders of vtg train; a twin that lies beside one is found without being named')
    .option('--out <file>', 'the page', 'report.html')
    .action(async (folders, flags) => (await import('./write-report.js')).writeReport(folders, flags));
}
