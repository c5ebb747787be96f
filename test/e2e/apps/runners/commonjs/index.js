exports.handler = async ({ Records }) => {
  for (const { body } of Records) console.log('refunding', JSON.parse(body).id, 'in', process.pid);
};
