import { bodyWithNumbers, parseSettingsText } from './document';
import { readParameterFile } from './parameters/parameter-file';
import { beside } from './paths';
import { HandlerSettings, ParameterSet, SampleSettings, Settings, WrittenSetting } from './settings';
import { validateSettings } from './validate';
import { parseDuration } from '../common/duration';
import { SHARED_OPTIONS } from '../common/option-rules';
import { Secret } from '../common/secret';
import { printable } from '../common/text';
import { RuleSeverities } from '../rules';
import { Document, errorAt, KeyPath } from '../template/files/document';
import { isFile, readText } from '../template/files/read';
import { fieldsOf, isFields, listOf, own, parseYamlBoolean } from '../template/values';
import { QueueObjectives } from '../topology/objectives';

/** A place in a settings file that the schema has accepted. */
class Entry {
  constructor(
    readonly document: Document,
    private readonly path: KeyPath = [],
    readonly value: unknown = document.body,
  ) {}

  public at(key: string): Entry {
    return new Entry(this.document, [...this.path, key], own(fieldsOf(this.value), key) ?? null);
  }

  /** The entries of a map, each with its key. */
  public entries(): [WrittenSetting, Entry][] {
    return Object.keys(fieldsOf(this.value)).map((key) => [this.at(key).written(key), this.at(key)]);
  }

  /** A single value counts as a list of one. */
  public items(): Entry[] {
    if (!Array.isArray(this.value)) return this.value === null ? [] : [this];
    return this.value.map((item, index) => new Entry(this.document, [...this.path, String(index)], item));
  }

  public text(): string | undefined {
    return this.value === null ? undefined : String(this.value);
  }

  public boolean(): boolean | undefined {
    return parseYamlBoolean(this.text() ?? '');
  }

  public written(text = String(this.value)): WrittenSetting {
    return { text, place: `${this.document.file}:${this.document.line(this.path)}` };
  }

  public list(): WrittenSetting[] {
    return this.items().map((item) => item.written());
  }

  public error(problem: string): Error {
    return errorAt(this.document, this.path, printable(problem));
  }
}

/** Reads a settings file, and the parameter files that it names. Throws `InputError`. */
export function readSettings(file: string): Settings {
  const text = readText(file);
  const document = parseSettingsText(file, text);
  validateSettings(document);
  const top = new Entry(document);
  const withNumbers = new Entry(document, [], bodyWithNumbers(text) ?? null);
  const outside = top.at('outside');
  const queues = top.at('queues').entries();
  const baseline = top.at('baseline').text();
  return {
    file,
    paths: top.at('paths').list(),
    exclude: listOf(top.at('exclude').value).map(String),
    region: top.at('region').text(),
    parameterSets: [...top.at('parameterFiles').items().map(parametersInFile), parametersIn(top.at('parameters'))],
    severities: severitiesIn(top.at('rules')),
    baseline: baseline && beside(file, baseline),
    failOn: top.at('failOn').text() as Settings['failOn'],
    failOnNotChecked: top.at('failOnNotChecked').boolean(),
    objectives: {
      ...timesIn(top),
      perQueue: Object.fromEntries(queues.map(([name, times]) => [name.text, timesIn(times)])),
    },
    queueNames: queues.map(([name]) => name),
    samples: queues.map(([name, entry]) => samplesIn(entry, name.text)),
    ssmParameters: valuesIn(withNumbers.at('ssmParameters')),
    secrets: valuesIn(withNumbers.at('secrets')),
    handlers: top
      .at('handlers')
      .entries()
      .map(([name, entry]) => handlerIn(entry, name)),
    outside: {
      pagingTopics: outside.at('pagingTopics').list(),
      alarmsRoutedElsewhere: allOrNamed(outside.at('alarmsRoutedElsewhere')),
      alarmsMadeElsewhere: allOrNamed(outside.at('alarmsMadeElsewhere')),
      complete: outside.at('complete').boolean(),
    },
  };
}

function handlerIn(entry: Entry, name: WrittenSetting): HandlerSettings {
  const command = entry.at('command');
  const words = command.items().map(({ value }) => String(value));
  const variables = entry.at('environment').entries();
  return {
    name,
    command: Array.isArray(command.value) && words.length > 0 ? words : words[0],
    directory: beside(entry.document.file, entry.at('directory').text() ?? '.'),
    environment: Object.fromEntries(variables.map(([variable, { value }]) => [variable.text, String(value)])),
  };
}

function samplesIn(entry: Entry, queue: string): SampleSettings {
  const file = entry.at('samplesFile').text();
  const bodies = entry
    .at('samples')
    .list()
    .map(({ text }) => text);
  return { queue, bodies, file: file && beside(entry.document.file, file), poison: entry.at('poison').text() };
}

function parametersIn(section: Entry): ParameterSet {
  const entries = section.entries();
  return {
    values: Object.fromEntries(entries.map(([name, { value }]) => [name.text, listOf(value).join(',')])),
    names: entries.map(([name]) => name),
    templates: [],
  };
}

/** A list is joined by commas, as SSM keeps a `StringList`, and a map is written as JSON. */
function valuesIn(section: Entry): Map<string, Secret> {
  const textOf = (value: unknown): string => (isFields(value) ? JSON.stringify(value) : listOf(value).join(','));
  return new Map(section.entries().map(([name, { value }]) => [name.text, new Secret(textOf(value))]));
}

function parametersInFile(entry: Entry): ParameterSet {
  const path = isFields(entry.value) ? entry.at('file') : entry;
  const file = beside(entry.document.file, path.text()!.replace(/^file:\/\//, ''));
  if (!isFile(file)) throw path.error(`there is no file ${file}. Paths are relative to this file.`);
  const { values, region } = readParameterFile(file, entry.at('environment').text());
  const { place } = path.written();
  const names = Object.keys(values).map((text) => ({ text, place }));
  return { values, names, region, templates: entry.at('templates').list() };
}

/** Tools that follow YAML 1.1 save `off` as `false`. */
function severitiesIn(section: Entry): RuleSeverities {
  return Object.fromEntries(
    section.entries().map(([rule, { value }]) => [rule.text, value || 'off']),
  ) as RuleSeverities;
}

function timesIn(section: Entry): QueueObjectives {
  const secondsAt = (name: keyof QueueObjectives): number | undefined => {
    const text = section.at(name).text();
    if (text === undefined) return undefined;
    const seconds = parseDuration(text) ?? Number(text);
    const { accepts, advice } = SHARED_OPTIONS[name];
    if (!accepts(seconds)) throw section.at(name).error(`${name} cannot be ${text}. ${advice}`);
    return seconds;
  };
  return {
    pageWithin: secondsAt('pageWithin'),
    rideOut: secondsAt('rideOut'),
    processingTime: secondsAt('processingTime'),
  };
}

function allOrNamed(entry: Entry): WrittenSetting[] {
  if (Array.isArray(entry.value)) return entry.list();
  return entry.boolean() ? [entry.written('*')] : [];
}
