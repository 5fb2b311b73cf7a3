/** The weekly modmail. */

import { context, reddit, settings } from '@devvit/web/server';
import { escaped } from './markdown.ts';
import { KINDS, type Kind, report, thisWeek, top } from './store/counts.ts';

const MOST_LINES = 15;
/** Three sections fit in a modmail. */
const LONGEST_SECTION = 3000;
const HEADINGS: Record<Kind, string> = {
  asked: 'Asked for most',
  missing: 'Looked up, with no answer',
  wrong: 'Reported as wrong',
};
const OPENING =
  "What readers asked last week. Some of it may offend. To act on it, choose **Glossary: add, correct or mute** in the subreddit's menu.";

/** Called daily, so that a failure is made good the next day. A week with no requests gets none. */
export async function sendSummary(): Promise<void> {
  if ((await settings.get('weeklySummary')) === false) return;
  const week = thisWeek() - 1;
  await report(week, async () => {
    const sections = await Promise.all(
      KINDS.map(async (kind) => {
        const lines = (await top(kind, week, MOST_LINES)).map(({ member, score }) => `- ${score} × ${escaped(member)}`);
        while (lines.join('\n').length > LONGEST_SECTION) lines.pop();
        return lines.length ? [`**${HEADINGS[kind]}**\n\n${lines.join('\n')}`] : [];
      }),
    );
    if (!sections.flat().length) return;
    const bodyMarkdown = [OPENING, ...sections.flat()].join('\n\n');
    await reddit.modMail.createModNotification({
      subject: 'Expressions of the week',
      bodyMarkdown,
      subredditId: context.subredditId,
    });
  });
}
