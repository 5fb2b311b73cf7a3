export const PARTS_OF_SPEECH = ['v', 'n', 'adj', 'adv', 'x'] as const;
export type Pos = (typeof PARTS_OF_SPEECH)[number];

/** One meaning of one expression. */
export interface Sense {
  readonly id: string;
  readonly form: string;
  readonly meaning: string;
  readonly pos: Pos;
  readonly regions: readonly string[];
  readonly tags: readonly string[];
  readonly variants: readonly string[];
  readonly plain: string;
  readonly example: string;
  /** The chance that this sense is worth explaining. Like the next two, it is model-written, and was never counted. */
  readonly worth: number;
  /** The chance that it is hard, if so. */
  readonly hard: number;
  /** The chance that these words, met in ordinary text, have this sense. */
  readonly often: number;
  /** It is tagged, or looks rude. */
  readonly rude: boolean;
  /** The subreddit's moderators added it. */
  readonly own: boolean;
}
