/** The little of Grafana's dashboard model that we use. */

export const DATASOURCE = { type: 'prometheus', uid: '${datasource}' };

const GRID_WIDTH = 24;

export interface Panel {
  readonly type: 'stat' | 'timeseries';
  readonly title: string;
  readonly description: string;
  readonly targets: readonly object[];
  readonly fieldConfig: object;
  readonly options: object;
}

export interface Row {
  readonly title: string;
  /** The panels of a line share its width. */
  readonly lines: readonly (readonly Panel[])[];
  readonly collapsed?: boolean;
}

interface Described {
  readonly title: string;
  readonly description: string;
  readonly unit: string;
}

interface Stat extends Described {
  readonly query: string;
  /** The colour of the lowest values, and each colour with the value at which it starts. */
  readonly colours: readonly [string, ...(readonly [number, string])[]];
}

interface Graph extends Described {
  /** Each query under its legend. */
  readonly queries: Readonly<Record<string, string>>;
}

export function stat({ query, unit, colours: [base, ...rest], ...text }: Stat): Panel {
  const steps = [{ color: base, value: null }, ...rest.map(([value, color]) => ({ color, value }))];
  return {
    type: 'stat',
    ...text,
    targets: [{ refId: 'A', datasource: DATASOURCE, expr: query, instant: true }],
    fieldConfig: { defaults: { unit, decimals: 0, thresholds: { mode: 'absolute', steps } }, overrides: [] },
    options: { colorMode: 'value', graphMode: 'none', reduceOptions: { calcs: ['lastNotNull'] } },
  };
}

export function graph({ queries, unit, ...text }: Graph): Panel {
  return {
    type: 'timeseries',
    ...text,
    targets: Object.entries(queries).map(([legendFormat, expr], index) => ({
      refId: String.fromCodePoint(65 + index),
      datasource: DATASOURCE,
      expr,
      legendFormat,
    })),
    fieldConfig: { defaults: { unit, min: 0, custom: { fillOpacity: 10, showPoints: 'never' } }, overrides: [] },
    options: { legend: { displayMode: 'list', placement: 'bottom' }, tooltip: { mode: 'multi', sort: 'desc' } },
  };
}

/** Numbers the panels and places them on the grid. */
export function layOut(rows: readonly Row[]): object[] {
  let [id, y] = [0, 0];
  const place = (line: readonly Panel[]): object[] => {
    const [w, h] = [GRID_WIDTH / line.length, line.every(({ type }) => type === 'stat') ? 4 : 8];
    if (!Number.isInteger(w)) throw new RangeError(`${line.length} panels cannot share a line evenly`);
    const top = y;
    y += h;
    return line.map((panel, index) => ({
      id: ++id,
      gridPos: { x: index * w, y: top, w, h },
      datasource: DATASOURCE,
      ...panel,
    }));
  };
  return rows.flatMap(({ title, lines, collapsed = false }) => {
    const row = { id: ++id, type: 'row', title, collapsed, gridPos: { x: 0, y: y++, w: GRID_WIDTH, h: 1 } };
    const panels = lines.flatMap(place);
    return collapsed ? [{ ...row, panels }] : [{ ...row, panels: [] }, ...panels];
  });
}
