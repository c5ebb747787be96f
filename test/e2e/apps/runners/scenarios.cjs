/** What every runner's test does. Nothing is closed, and the handlers' process ids go to a file. */
const { appendFileSync } = require('node:fs');

exports.sendOneToEach = async (aws) => {
  aws.queue('Orders').send({ id: 1 });
  aws.queue('Refunds').send({ id: 2 });
  await aws.advance(60);
  const logs = [...aws.function('Fulfil').logs, ...aws.function('Refund').logs].map((line) => line.split(' in '));
  for (const [, pid] of logs) appendFileSync('pids', `${pid}\n`);
  return logs.map(([text]) => text);
};

exports.CRASHES = [
  [() => process.exit(1), 'exit status 1'],
  [async () => void Promise.reject(new Error('adrift')), 'Unhandled promise rejection: adrift'],
];

exports.storyOfCrash = async (aws, handler) => {
  aws.function('Fulfil').handle(handler);
  const order = aws.queue('Orders').send({ id: 1 });
  await aws.advance(60);
  return order.story();
};
