import { Setting, SettingName, SettingValue } from '../setting';

/** A setting's path, with dots between nested names. Where true is written as a word, `whenTrue` is that word. */
export type Spelling = string | { readonly path: string; readonly whenTrue: string };

/** How the users of one tool write settings and their values. */
export class Dialect {
  constructor(private readonly spellings: Readonly<Record<Setting, Spelling>>) {}

  /** A dialect that spells some settings otherwise. */
  public with(spellings: Readonly<Partial<Record<Setting, Spelling>>>): Dialect {
    return new Dialect({ ...this.spellings, ...spellings });
  }

  /** A dialect in which every path is rewritten in one way. */
  public withPaths(rewrite: (path: string) => string): Dialect {
    const entries = Object.entries(this.spellings).map(([setting, spelling]) => [
      setting,
      typeof spelling === 'string' ? rewrite(spelling) : { ...spelling, path: rewrite(spelling.path) },
    ]);
    return new Dialect(Object.fromEntries(entries));
  }

  /** In full, such as `RedrivePolicy.maxReceiveCount`. */
  public pathOf(setting: SettingName): string {
    if (typeof setting !== 'string') return setting.written;
    const spelling = this.spellings[setting];
    return typeof spelling === 'string' ? spelling : spelling.path;
  }

  /** The last name of the path, such as `maxReceiveCount`. */
  public nameOf(setting: SettingName): string {
    return this.pathOf(setting).split('.').at(-1)!;
  }

  /** The first name of the path, such as `RedrivePolicy`. */
  public propertyOf(setting: SettingName): string {
    return this.pathOf(setting).split('.')[0];
  }

  /** The word by which a switch is known: the value that turns it on, or else its name. */
  public switchOf(setting: Setting): string {
    const spelling = this.spellings[setting];
    return typeof spelling === 'string' ? this.nameOf(setting) : spelling.whenTrue;
  }

  public spellValue(setting: Setting, value: SettingValue): string {
    const spelling = this.spellings[setting];
    return value === true && typeof spelling !== 'string' ? spelling.whenTrue : String(value);
  }
}

/** Sentences that say what is wrong. Those that name a setting wait for the dialect in which to name it. */
export type Reason = string | ((dialect: Dialect) => string);

export function describeReason(reason: Reason, dialect: Dialect): string {
  return typeof reason === 'string' ? reason : reason(dialect);
}
