/* eslint-disable no-bitwise -- integer hashing */
import { Random } from './random';

const HEX = Buffer.from('0123456789abcdef');
/** Each UUID is written over this one. */
const TEXT = Buffer.from('00000000-0000-4000-8000-000000000000');
/** Where the digits go: everywhere but the dashes, the version and the variant. */
const DIGITS = [...TEXT.keys()].filter((index) => TEXT[index] === HEX[0]);

/** Hands out serial numbers, and spells each as a UUID on demand, so that a waiting message need not hold the text. */
export class Ids {
  private readonly salt: number;
  private last = 0;

  constructor(random: Random) {
    this.salt = random.below(2 ** 31);
  }

  public nextSerial(): number {
    return ++this.last;
  }

  /** Different serials below 2^32 give different UUIDs. */
  public uuid(serial: number = this.nextSerial()): string {
    let word = serial;
    let bits = 0;
    for (let digit = 0; digit < DIGITS.length; digit++, bits >>>= 4) {
      // One 32-bit word gives eight hexadecimal digits.
      if (digit % 8 === 0) bits = word = scramble(word + this.salt);
      TEXT[DIGITS[digit]] = HEX[bits & 15];
    }
    return TEXT.toString('latin1');
  }

  /** The serial that a UUID spells. Undefined unless it was handed out here. */
  public serialOf(uuid: string): number | undefined {
    const firstWord = parseInt([...uuid.slice(0, 8)].reverse().join(''), 16);
    const serial = (unscramble(firstWord) - this.salt) >>> 0;
    return serial > 0 && serial <= this.last && this.uuid(serial) === uuid ? serial : undefined;
  }
}

/**
 * Twenty digits that grow with the serial, as FIFO sequence numbers do. They hold no long run of one digit, which a
 * snapshot tool would take for an account's id.
 */
export function sequenceNumber(serial: number): string {
  return `18894731${652_837_419_000 + serial}`;
}

/** Mixes the bits of a 32-bit integer. No two inputs give the same output. */
function scramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return twice ^ (twice >>> 16);
}

/** Undoes `scramble`, with the inverses of its factors modulo 2^32. */
function unscramble(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x7ed1b41d);
  const twice = Math.imul(once ^ (once >>> 13) ^ (once >>> 26), 0xa5cb9243);
  return twice ^ (twice >>> 16);
}
