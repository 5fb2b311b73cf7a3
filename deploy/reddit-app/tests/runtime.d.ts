/** Reddit's packer ships this part of its runtime without types. */
declare module '@devvit/build-pack/esbuild/templatizer/blocks.template.js' {
  export const formKeyMap: Record<string, string>;
  export function assertUiResponse(endpoint: string | undefined, response: unknown): void;
}
