// Cypher's tokens, and the completions at a position. It tolerates incomplete queries.
"use strict";

const cypher = (() => {
  const KEYWORDS = `MATCH OPTIONAL WHERE RETURN WITH UNWIND ORDER BY ASC DESC SKIP LIMIT DISTINCT AS AND OR XOR NOT IN IS
    NULL TRUE FALSE STARTS ENDS CONTAINS CASE WHEN THEN ELSE END UNION ALL EXISTS COUNT COLLECT`.split(/\s+/);
  const NAME = String.raw`[\p{L}_][\p{L}\p{N}_]*`;
  const PATTERN_OF_KIND = {
    comment: String.raw`//.*|/\*[^]*?(?:\*/|$)`,
    string: String.raw`'(?:[^'\\]|\\[^]?)*'?|"(?:[^"\\]|\\[^]?)*"?`,
    parameter: String.raw`\$[\p{L}\p{N}_]*`,
    number: String.raw`\d+(?:\.\d+)?`,
    name: `${NAME}|\`[^\`]*\`?`,
    space: String.raw`\s+`,
    symbol: String.raw`\.\.|[^]`,
  };
  const KINDS = Object.keys(PATTERN_OF_KIND);
  const TOKEN = new RegExp(KINDS.map((kind) => `(${PATTERN_OF_KIND[kind]})`).join("|"), "gu");

  // Returns the tokens of `text`. Each has the innermost open `bracket`, and the `previous` token that is code.
  const tokenize = (text) => {
    const brackets = [];
    let previous;
    return [...text.matchAll(TOKEN)].map((match) => {
      const token = { text: match[0], kind: KINDS[match.slice(1).findIndex(Boolean)], previous, bracket: brackets.at(-1) };
      if (token.kind === "name") {
        if (previous?.text === ".") token.kind = "property";
        else if (isLabelPrefix(previous)) token.kind = "label";
        else if (KEYWORDS.includes(token.text.toUpperCase())) token.kind = "keyword";
      }
      if (token.kind === "symbol" && "([{".includes(token.text)) brackets.push(token);
      if (token.kind === "symbol" && ")]}".includes(token.text)) token.opening = brackets.pop();
      if (token.kind === "label" && token.bracket) (token.bracket.labels ??= []).push(token.text);
      if (!["space", "comment"].includes(token.kind)) previous = token;
      return token;
    });
  };
  // In a map, a colon follows a key, which follows "{" or ",".
  const isLabelPrefix = (token) =>
    token?.text === ":"
      ? !(token.bracket?.text === "{" && ["{", ","].includes(token.previous?.previous?.text))
      : token?.text === "|" && token.previous?.kind === "label";

  // Returns the rows of the edge types that the node before the relationship's `bracket` can have.
  const listEdges = (bracket, schema, findLabels) => {
    const isIncoming = bracket.previous?.previous?.text === "<";
    const nodeEnd = isIncoming ? bracket.previous.previous.previous : bracket.previous?.previous;
    const labels = nodeEnd?.opening?.labels ?? findLabels(nodeEnd?.previous?.text);
    const isAtNode = (end) => (edge) => labels.includes(edge[end]);
    if (!labels.length) return schema.edges;
    return isIncoming ? schema.edges.filter(isAtNode("target")) : [...schema.edges.filter(isAtNode("source")), ...schema.edges.filter(isAtNode("target"))];
  };

  // Returns the `prefix` that ends at `offset` in `text`, and the `options` that complete it.
  const listCompletions = (text, offset, schema) => {
    // The appended letter makes the last token a name even if the prefix is empty.
    const token = tokenize(`${text.slice(0, offset)}x`).at(-1);
    const prefix = token.text.slice(0, -1);
    const tokens = tokenize(text);
    const findLabels = (variable) =>
      tokens.filter(({ kind, previous }) => kind === "label" && previous.previous?.text === variable).map((each) => each.text);
    const listProperties = (labels) =>
      [...schema.nodes, ...schema.edges]
        .filter((row) => !labels.length || labels.includes(row.name))
        .flatMap((row) => row.properties.map(({ name, type }) => [name, type]));
    const { kind, previous, bracket } = token;
    let options = [];
    if (kind === "label" && bracket?.text === "[" && bracket.previous?.text === "-") {
      options = listEdges(bracket, schema, findLabels).map((row) => [row.name, `${row.source} → ${row.target}`]);
    } else if (kind === "label") {
      options = schema.nodes.map((row) => [row.name, row.count.toLocaleString("en")]);
    } else if (kind === "property") {
      options = listProperties(findLabels(previous.previous?.text));
    } else if (["name", "keyword"].includes(kind) && bracket?.text === "{" && bracket.bracket?.labels && "{,".includes(previous.text)) {
      options = listProperties(bracket.bracket.labels);
    } else if (["name", "keyword"].includes(kind)) {
      options = [...KEYWORDS.map((name) => [name, "keyword"]), ...schema.functions.map((name) => [`${name}(`, "function"])];
    }
    const matches = options.filter(([name]) => name.toLowerCase().startsWith(prefix.toLowerCase()));
    const isSchemaName = !["keyword", "function"].includes(matches[0]?.[1]);
    return { prefix, isSchemaName, options: matches.filter(([name], index) => matches.findIndex((each) => each[0] === name) === index) };
  };

  return { tokenize, listCompletions };
})();
