import fc from 'fast-check';
import { formatRecord, readExport } from '../../../src/dlq/files/export-format';
import { scratchFile } from '../support/files';

const read = (content) => [...readExport(scratchFile(content))];

const MESSAGE = {
  id: 'm-1',
  queue: 'arn:aws:sqs:eu-west-1:123456789012:ledger-dlq.fifo',
  source: 'arn:aws:sqs:eu-west-1:123456789012:ledger.fifo',
  sentAt: '2027-01-01T08:00:00.000Z',
  receiveCount: 6,
  groupId: 'account-7',
  deduplicationId: 'd-1',
  traceHeader: 'Root=1-5759e988-bd862e3fe1be46a994272793',
  attributes: { tries: { DataType: 'Number', StringValue: '3' }, seal: { DataType: 'Binary', BinaryValue: 'AP8=' } },
  body: '{"größe":1}',
};
const VERSION_1 =
  '{"version":1,"id":"m-1","queue":"arn:aws:sqs:eu-west-1:123456789012:ledger-dlq.fifo",' +
  '"source":"arn:aws:sqs:eu-west-1:123456789012:ledger.fifo","sentAt":"2027-01-01T08:00:00.000Z","receiveCount":6,' +
  '"groupId":"account-7","deduplicationId":"d-1","traceHeader":"Root=1-5759e988-bd862e3fe1be46a994272793",' +
  '"attributes":{"tries":{"DataType":"Number","StringValue":"3"},"seal":{"DataType":"Binary","BinaryValue":"AP8="}},' +
  '"body":"{\\"größe\\":1}"}\n';

test('version 1 is written and read as promised', () => {
  expect(formatRecord(MESSAGE)).toBe(VERSION_1);
  expect(read(VERSION_1)).toEqual([{ line: 1, message: MESSAGE }]);
});

test('any body survives, on one line with no control character', () => {
  fc.assert(
    fc.property(
      fc.string({
        unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom('\u009b', '\u2028', '\n', '\\')),
      }),
      (body) => {
        const line = formatRecord({ body });
        expect(line.slice(0, -1)).not.toMatch(/[\p{Cc}\u2028]/u);
        expect(read(line)[0].message).toEqual({ body });
      },
    ),
    { seed: 1 },
  );
});

test('a body of 1 MiB is read whole', () => {
  const body = 'ö'.repeat(524_288);
  expect(read(formatRecord({ body }).repeat(2)).map(({ message }) => message.body === body)).toEqual([true, true]);
});

test.each([
  ['a byte-order mark', `\ufeff${VERSION_1}`],
  ['CRLF and blank lines', `\r\n${VERSION_1.trim()}\r\n  \r\n`],
  ['empty lines', `\n\n${VERSION_1}\n`],
  ['no last line break', VERSION_1.trim()],
  ['numbers as strings', VERSION_1.replace(':1,', ':"1",').replace(':6,', ':"6",')],
  ['a number for a string', VERSION_1.replace('"3"', '3')],
  ['null for a value that is absent', VERSION_1.replace('"3"', '"3","BinaryValue":null')],
])('a file with %s reads the same', (_, content) => {
  expect(read(content).map(({ message }) => message)).toEqual([MESSAGE]);
});

test.each(
  [
    ['{"version":1,', 'not valid JSON'],
    ['{\n', 'not valid JSON .*on one line'],
    ['[]', 'must be a JSON object'],
    ['{"body":"a"}', '"version" is missing'],
    ['{"version":2,"body":"a"}', '"version" is 2'],
    ['{"version":1,"body":{"a":1}}', '"body" must be a string'],
    ['{"version":1,"body":"a","atributes":{}}', 'has no field "atributes"'],
    ['{"version":1,"body":"a","attributes":{"k":"v"}}', 'attribute "k" needs a type and one value'],
    ['{"version":1,"body":"a","attributes":{"k":{"DataType":"Binary","BinaryValue":"a b"}}}', 'base64'],
    ['{"version":1,"body":"a","groupId":12345678901234567890}', 'Put it in quotes'],
    [Buffer.from('{"version":1,"body":"größe"}', 'latin1'), 'not UTF-8'],
    [Buffer.alloc(9 * 1024 * 1024, '['), 'over 8 MiB'],
  ].map(([line, cause]) => [cause, line]),
)('a bad record is refused by its line: %s', (cause: string, line) => {
  expect(() => read(Buffer.concat([Buffer.from(VERSION_1), Buffer.from(line)]))).toThrow(
    new RegExp(`jsonl:2: .*${cause}`),
  );
});
