import { dirname, resolve } from 'node:path';
import { CodeOrigin, DeclaredContent, FunctionCode } from '../../../topology/function-code';
import { evaluate } from '../../resolve/intrinsics/evaluate';
import { fieldsOf, isFields } from '../../values';
import { Catalog, Entry } from '../catalog';
import { Property } from '../property';

export function readFunctionCode(entry: Entry, catalog: Catalog): FunctionCode {
  const { properties } = entry;
  const layers = properties.at('Layers').itemTexts();
  return {
    runtime: properties.at('Runtime').text(),
    handler: properties.at('Handler').text(),
    content: contentOf(entry, 'Code'),
    layers: layers.map((reference) => layerOf(reference, entry, catalog)),
  };
}

function layerOf(reference: string, fn: Entry, catalog: Catalog): DeclaredContent {
  const layer = catalog
    .ofType('AWS::Lambda::LayerVersion', 'AWS::Serverless::LayerVersion')
    .find(({ arn, name }) => reference === arn || reference === name);
  if (layer) return contentOf(layer, 'Content');
  return {
    name: reference,
    templateFile: resolve(fn.part.source.file),
    origin: { kind: 'outside' },
    buildProperties: {},
  };
}

/** @param property CloudFormation's name for where the code is. SAM's name for it ends in `Uri`. */
function contentOf(entry: Entry, property: 'Code' | 'Content'): DeclaredContent {
  const { properties, declaration, stack, part } = entry;
  const templateFile = resolve(part.source.file);
  const metadata = new Property(evaluate(declaration.body.Metadata, stack), 'Metadata');
  const place = [properties.at(`${property}Uri`), properties.at(property)].find(({ isSet }) => isSet);
  return {
    name: declaration.logicalId,
    templateFile,
    origin: originOf(properties, place ?? new Property('.', property), metadata, dirname(templateFile)),
    buildMethod: metadata.at('BuildMethod').text() || undefined,
    buildProperties: fieldsOf(metadata.at('BuildProperties').value),
  };
}

function originOf(properties: Property, place: Property, metadata: Property, folder: string): CodeOrigin {
  const pathOf = (written: Property): CodeOrigin => ({
    kind: 'path',
    path: resolve(folder, written.text().replaceAll('\\', '/')),
  });
  const isImage = properties.at('PackageType').text() === 'Image' || properties.at('ImageUri').isSet;
  if (isImage) return { kind: 'image' };
  if (properties.at('InlineCode').isSet) return { kind: 'inline', text: properties.at('InlineCode').text() };
  if (!isFields(place.value)) {
    const isLocal = !place.unknown && !place.text().startsWith('s3://');
    return isLocal ? pathOf(place) : { kind: 'object', key: place.text() };
  }
  if (place.at('ImageUri').isSet) return { kind: 'image' };
  if (place.at('ZipFile').isSet) return { kind: 'inline', text: place.at('ZipFile').text() };
  if (metadata.at('aws:asset:path').isSet) return pathOf(metadata.at('aws:asset:path'));
  return { kind: 'object', key: place.at('S3Key').text() || place.at('Key').text() };
}
