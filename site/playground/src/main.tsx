import { render } from 'preact';
import { FilesPanel } from './search/files-panel.js';
import { SamplePanel } from './search/sample-panel.js';
import { Tabs } from './tabs.js';
import { TrainPanel } from './train/panel.js';

const TABS = [
  { id: 'sample', title: 'Sample video', Panel: SamplePanel },
  { id: 'search', title: 'Your own file', Panel: FilesPanel },
  { id: 'train', title: 'Train a model', Panel: TrainPanel },
];

try {
  // The theme that was chosen in the documentation, if any.
  document.documentElement.style.colorScheme = localStorage.getItem('vtg-theme') ?? '';
} catch {
  // The browser denies storage.
}

render(<Tabs tabs={TABS} />, document.querySelector('main') as HTMLElement);
