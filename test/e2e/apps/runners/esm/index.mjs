const verb = await Promise.resolve('shipping');

export const handler = async ({ Records }) => {
  for (const { body } of Records) console.log(verb, JSON.parse(body).id, 'in', process.pid);
};
