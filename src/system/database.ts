import { closeSync, mkdirSync, openSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type Libsql from "libsql";
import { causeOf, Failure, t } from "../protocol/index.ts";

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
  /**
   * Moves the records of an older database into the tables of the same names, all or none, and removes its file.
   * Records that are already here are kept, so it is simply done again if a kill comes before the removal.
   */
  importFile(path: string, format: OldFormat): void;
  close(): void;
};

/** `version` is the latest that the file can have. `upgrade` is SQL that runs on the imported records. */
type OldFormat = { version: number; upgrade?: string };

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
    throw cannotOpen(path, error);
  }
  return {
    table: (name, key) => tableOf(connection, name, key),
    transaction: (work) => transaction(connection, work),
    importFile: (oldPath, format) => importFile(connection, oldPath, format),
    close: () => void connection.close(),
  };
}

function cannotOpen(path: string, error: unknown): Failure {
  return new Failure("bad_config", t("file.cannot_open", { path, cause: causeOf(error) }));
}

function versionOf(connection: Libsql.Database, schema: "main" | "old"): number {
  const [row] = connection.prepare(`PRAGMA ${schema}.user_version`).all() as [{ user_version: number }];
  return row.user_version;
}

function importFile(connection: Libsql.Database, path: string, { version, upgrade }: OldFormat): void {
  try {
    connection.prepare("ATTACH ? AS old").run([path]);
    try {
      if (versionOf(connection, "old") > version) throw new Failure("bad_config", t("file.too_new"));
      // This folds the write-ahead log into the file, and fails while another process has it open.
      connection.exec("PRAGMA old.journal_mode = DELETE");
      const tables = connection.prepare("SELECT name FROM old.sqlite_schema WHERE type = 'table'").all();
      transaction(connection, () => {
        for (const { name } of tables as { name: string }[]) {
          connection.exec(`INSERT OR IGNORE INTO main."${name}" (doc) SELECT doc FROM old."${name}" ORDER BY rowid`);
        }
        if (upgrade) connection.exec(upgrade);
      });
    } finally {
      connection.exec("DETACH old");
    }
    for (const suffix of ["-wal", "-shm", ""]) rmSync(path + suffix, { force: true });
  } catch (error) {
    throw cannotOpen(path, error);
  }
}

function migrate(connection: Libsql.Database, migrations: readonly string[]): void {
  const version = versionOf(connection, "main");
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
