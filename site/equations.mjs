import { cpSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { tex } from '@mdit/plugin-tex';
import katex from 'katex';
import { JSX, RendererEvent } from 'typedoc';

const KATEX = dirname(createRequire(import.meta.url).resolve('katex/dist/katex.min.css'));

/** Renders `$…$`, `$$…$$` and `math` blocks while the site is built, and gives the site its own copy of the fonts. */
export function renderEquations(app) {
  function render(source, displayMode) {
    try {
      return katex.renderToString(source, { displayMode, strict: 'error' });
    } catch (error) {
      app.logger.error(`A broken equation: ${error.message}`);
      return '';
    }
  }
  app.options.setValue('markdownItLoader', (parser) => parser.use(tex, { mathFence: true, render }));
  app.renderer.hooks.on('head.end', (context) =>
    JSX.createElement('link', { rel: 'stylesheet', href: context.relativeURL('assets/katex/katex.min.css') }),
  );
  app.renderer.on(RendererEvent.END, ({ outputDirectory }) => {
    for (const name of ['katex.min.css', 'fonts']) {
      const filter = (path) => !/\.(ttf|woff)$/.test(path);
      cpSync(join(KATEX, name), join(outputDirectory, 'assets/katex', name), { recursive: true, filter });
    }
  });
}
