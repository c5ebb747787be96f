exports.handler = async ({ Records }) => {
  for (const { body } of Records) console.log('billing order', JSON.parse(body).order);
};
