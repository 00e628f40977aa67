import { Lexer, type Token } from 'marked';

/** Inline markup can cost the lexer the square of its number of marks. Past this sum of squares, it stays text. */
const INLINE_BUDGET = 500_000;
const LONGEST_INLINE = 5000;
const MOST_CELLS = 6000;
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){20}/m;

class BoundedLexer extends Lexer {
  #budget = INLINE_BUDGET;

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const cost = (source.match(/[*_~[`<]/g)?.length ?? 0) ** 2;
    if (source.length <= LONGEST_INLINE && cost <= this.#budget) {
      this.#budget -= cost;
      return super.inlineTokens(source, tokens);
    }
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }
}

/** A table's short rows are filled up, so a few lines can ask for millions of cells. */
function mostCells(text: string): number {
  const lines = text.split('\n');
  const rules = lines.filter((line) => /^[\s>|:-]*$/.test(line));
  return lines.length * Math.max(1, ...rules.map((rule) => rule.split('|').length - 2));
}

/** Nothing for text so nested or so dense that laying it out would hold up the window. */
export function lexMarkdown(text: string): Token[] | undefined {
  if (DEEP_NESTING.test(text) || mostCells(text) > MOST_CELLS) return undefined;
  return new BoundedLexer({ gfm: true }).lex(text);
}
