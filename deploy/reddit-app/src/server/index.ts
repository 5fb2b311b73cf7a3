import { createServer, getServerPort } from '@devvit/web/server';
import { getRequestListener } from '@hono/node-server';
import cues from '../../data/cues.csv?raw';
import table from '../../generated/table.json?raw';
import { Cues } from '../glossary/cues.ts';
import { Glossary } from '../glossary/glossary.ts';
import { Table } from '../glossary/table.ts';
import { createApp } from './app.ts';

const app = createApp(new Glossary(new Table(table), new Cues(cues)));
createServer(getRequestListener(app.fetch)).listen(getServerPort());
