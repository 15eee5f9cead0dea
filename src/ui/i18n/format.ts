import type { Cost } from "../../protocol/index.ts";
import { language } from "./language.ts";

export function formatCount(count: number): string {
  return count.toLocaleString(language.get());
}

/** 12.3K, or 1.2万. */
export function formatCompact(count: number): string {
  return count.toLocaleString(language.get(), { notation: "compact", maximumFractionDigits: 1 });
}

export function formatPercent(fraction: number): string {
  return fraction.toLocaleString(language.get(), { style: "percent" });
}

export function formatMoney(amount: number, currency: string): string {
  const maximumFractionDigits = amount < 0.1 ? 4 : 2;
  return amount.toLocaleString(language.get(), {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits,
  });
}

export function formatCost({ amount, currency, estimated }: Cost): string {
  return `${estimated ? "≈" : ""}${formatMoney(amount, currency)}`;
}

export function formatTime(at: number): string {
  return new Date(at).toLocaleTimeString(language.get(), { hour12: false });
}

export function formatDateTime(at: number): string {
  return new Date(at).toLocaleString(language.get(), { dateStyle: "medium", timeStyle: "short" });
}

function formatUnit(count: number, unit: string): string {
  return Math.floor(count).toLocaleString(language.get(), { style: "unit", unit, unitDisplay: "narrow" });
}

/** The two largest units: 4m 12s. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return formatUnit(seconds, "second");
  if (seconds < 3600) return `${formatUnit(seconds / 60, "minute")} ${formatUnit(seconds % 60, "second")}`;
  return `${formatUnit(seconds / 3600, "hour")} ${formatUnit((seconds / 60) % 60, "minute")}`;
}

/** The largest unit alone, and nothing under a minute: 3h. */
export function formatAge(ms: number): string {
  const minutes = ms / 60_000;
  if (minutes < 1) return "";
  if (minutes < 60) return formatUnit(minutes, "minute");
  return minutes < 1440 ? formatUnit(minutes / 60, "hour") : formatUnit(minutes / 1440, "day");
}

/** For English sentences: 1 file, 2 files. */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function baseName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
