import { devvit } from '@devvit/start/vite';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // The bundle is mostly the table, which a source map would repeat and minifying cannot shrink.
  plugins: [devvit({ server: { build: { sourcemap: false, minify: false } } })],
  // The files share one process, and so read the table once.
  test: { isolate: false, fileParallelism: false, testTimeout: 120_000 },
});
