import { readFileSync } from 'node:fs';
import path from 'node:path';
import { parseSync, Visitor, type Expression } from 'oxc-parser';
import { listCode, listWorkspaces } from '../workspaces.ts';
import { layerOf, objectionTo } from './rules.ts';

/** One line for each import that points the wrong way. */
export function checkImports(root: string): string[] {
  const workspaces = listWorkspaces(root);
  return workspaces.flatMap((importer) => {
    if (layerOf(importer) === undefined) return [`${importer.folder}: give it a layer in hack/src/imports/rules.ts`];
    return listCode(root, importer).flatMap((file) =>
      readImports(path.join(root, importer.folder, file)).flatMap(({ specifier, line }) => {
        const objection = objectionTo({ importer, file, specifier }, workspaces);
        return objection ? [`${importer.folder}/${file}:${line}: imports ${specifier}, but ${objection}`] : [];
      }),
    );
  });
}

function readImports(file: string): { specifier: string; line: number }[] {
  const text = readFileSync(file, 'utf8');
  const imports: { specifier: string; line: number }[] = [];
  const note = ({ source }: { source: Expression | null }): void => {
    if (source?.type !== 'Literal' || typeof source.value !== 'string') return;
    imports.push({ specifier: source.value, line: text.slice(0, source.start).split('\n').length });
  };
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
    TSImportType: note,
  }).visit(parseSync(file, text).program);
  return imports;
}
