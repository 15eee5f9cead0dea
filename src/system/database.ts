import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { causeOf, Failure } from "../protocol/failure.ts";
import { t } from "../protocol/text.ts";

type Value = string | number;

/**
 * Records of one kind. The table has a JSON column `doc`, and a generated column for each field that is searched.
 * `where` is SQL of ours that may go on to ORDER BY; everything else comes in as a value for a `?`.
 */
export type Table<Row> = {
  /** Fails if the record is already there. */
  add(row: Row): void;
  /** Adds the record, or replaces the one with its key. */
  put(row: Row): void;
  first(where: string, ...values: Value[]): Row | undefined;
  all(where: string, ...values: Value[]): Row[];
  count(where: string, ...values: Value[]): number;
  remove(where: string, ...values: Value[]): void;
};

export type Database = {
  /** `key` names the columns of the unique index that identifies a record. */
  table<Row>(name: string, key: string): Table<Row>;
  /** All of `work` is on disk when this returns, or none of it is. Inside another transaction it joins that one. */
  transaction<Result>(work: () => Result): Result;
  close(): void;
};

/** The SQL that makes a `Table`, with a column for each of `fields`. */
export function documentTable(name: string, fields: string[]): string {
  const columns = fields.map((field) => `"${field}" AS (doc ->> '${field}') STORED`);
  return `CREATE TABLE ${name} (${columns.join(", ")}, doc TEXT NOT NULL);`;
}

/** Opens a file that only its owner can read. Each migration runs once, in order, so the list may only grow. */
export async function openDatabase(path: string, migrations: readonly string[]): Promise<Database> {
  const { default: Connection } = await import("libsql");
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  // SQLite gives its journal files the mode of this one.
  closeSync(openSync(path, "a", 0o600));
  const connection = new Connection(path);
  try {
    connection.exec("PRAGMA busy_timeout = 10000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL");
    transaction(connection, () => migrate(connection, migrations));
  } catch (error) {
    connection.close();
    throw new Failure("bad_config", t("file.cannot_open", { path, cause: causeOf(error) }));
  }
  return {
    table: (name, key) => tableOf(connection, name, key),
    transaction: (work) => transaction(connection, work),
    close: () => void connection.close(),
  };
}

function migrate(connection: Libsql.Database, migrations: readonly string[]): void {
  const [{ user_version: version }] = connection.prepare("PRAGMA user_version").all() as [{ user_version: number }];
  if (version > migrations.length) throw new Failure("bad_config", t("file.too_new"));
  for (const migration of migrations.slice(version)) connection.exec(migration);
  if (version < migrations.length) connection.exec(`PRAGMA user_version = ${migrations.length}`);
}

function transaction<Result>(connection: Libsql.Database, work: () => Result): Result {
  if (connection.inTransaction) return work();
  connection.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    connection.exec("COMMIT");
    return result;
  } catch (error) {
    // A full disk has rolled it back already.
    if (connection.inTransaction) connection.exec("ROLLBACK");
    throw error;
  }
}

function tableOf<Row>(connection: Libsql.Database, name: string, key: string): Table<Row> {
  const statements = new Map<string, Libsql.Statement<[Value[]]>>();

  function prepared(sql: string): Libsql.Statement<[Value[]]> {
    const statement = statements.get(sql) ?? connection.prepare<[Value[]]>(sql);
    statements.set(sql, statement);
    return statement;
  }

  function all(where: string, ...values: Value[]): Row[] {
    const rows = prepared(`SELECT doc FROM ${name} WHERE ${where}`).all(values) as { doc: string }[];
    return rows.map(({ doc }) => JSON.parse(doc));
  }

  const insert = `INSERT INTO ${name} (doc) VALUES (?)`;
  const upsert = `${insert} ON CONFLICT (${key}) DO UPDATE SET doc = excluded.doc`;
  return {
    add: (row) => void prepared(insert).run([JSON.stringify(row)]),
    put: (row) => void prepared(upsert).run([JSON.stringify(row)]),
    first: (where, ...values) => all(`${where} LIMIT 1`, ...values)[0],
    all,
    count: (where, ...values) =>
      (prepared(`SELECT count(*) AS n FROM ${name} WHERE ${where}`).get(values) as { n: number }).n,
    remove: (where, ...values) => void prepared(`DELETE FROM ${name} WHERE ${where}`).run(values),
  };
}
