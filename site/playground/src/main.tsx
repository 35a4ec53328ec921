import { render } from 'preact';
import { SearchPanel } from './search/panel.js';
import { Tabs } from './tabs.js';
import { TrainPanel } from './train/panel.js';

const TABS = [
  { id: 'train', title: 'Train a model', Panel: TrainPanel },
  { id: 'search', title: 'Search your own file', Panel: SearchPanel },
];

render(<Tabs tabs={TABS} />, document.querySelector('main') as HTMLElement);
