// Writes src/schema.ts from the server's schema.

import { readFileSync, writeFileSync } from "node:fs";
import { codegen } from "@graphql-codegen/core";
import * as typescript from "@graphql-codegen/typescript";
import { parse } from "graphql";

const types = await codegen({
  filename: "schema.ts",
  schema: parse(readFileSync(new URL("../../docs/schema.graphql", import.meta.url), "utf8")),
  documents: [],
  plugins: [{ typescript: {} }],
  pluginMap: { typescript },
  config: {
    enumsAsTypes: true,
    skipTypename: true,
    avoidOptionals: { field: true },
    scalars: { JSON: "unknown", Date: "string", DateTime: { input: "string | Date", output: "string" } },
  },
});
const notice = "// Generated from docs/schema.graphql by `npm run generate`. Do not edit.";
writeFileSync(new URL("src/schema.ts", import.meta.url), `${notice}\n${types}`);
