import { App, Files, project, samFunction, samTemplate } from './project';

const packageAt = (folder: string): Files => ({ [`${folder}/index.js`]: 'exports.answer = 42;' });
const ASSETS = { files: { a: { source: { path: 'asset' }, destinations: { here: { objectKey: 'a.zip' } } } } };
const AS_ASSET = { CodeUri: { Bucket: 'assets', Key: 'a.zip' } };

describe.each([
  ['index.js', (name: string) => `const { answer } = require('${name}'); exports.handler = async () => answer;`],
  ['index.mjs', (name: string) => `import { answer } from '${name}'; export const handler = async () => answer;`],
])('%s', (file, using) => {
  function invoke(name: string, files: Files, properties: object = AS_ASSET) {
    const template = samTemplate({ Fn: samFunction(properties) });
    const code = { [`asset/${file}`]: using(name) };
    return new App(project({ 'template.json': template, 'app.assets.json': ASSETS, ...code, ...files })).invoke();
  }

  test('in an asset does not find a package that only the project has, as on Lambda', async () => {
    await expect(invoke('prices', packageAt('node_modules/prices'))).rejects.toMatchObject({
      name: 'Runtime.ImportModuleError',
      message: expect.stringContaining("'prices', which the project has but does not deploy"),
    });
  });

  test("finds the asset's own packages, and the project's AWS SDK with what that needs", async () => {
    expect(await invoke('prices', packageAt('asset/node_modules/prices'))).toBe(42);
    const sdk = { 'node_modules/@aws-sdk/client-x/index.js': "exports.answer = require('helper').answer;" };
    expect(await invoke('@aws-sdk/client-x', { ...sdk, ...packageAt('node_modules/helper') })).toBe(42);
  });

  test("finds the project's package if a build, or a layer from elsewhere, may bring it", async () => {
    const Layers = ['arn:aws:lambda:us-east-1:111111111111:layer:prices:1'];
    for (const properties of [{ CodeUri: 'asset' }, { ...AS_ASSET, Layers }]) {
      expect(await invoke('prices', packageAt('node_modules/prices'), properties)).toBe(42);
    }
  });
});
