/** The pieces from which the benchmarks write their templates. */
export const ref = (id: string): object => ({ Ref: id });
export const arn = (id: string): object => ({ 'Fn::GetAtt': [id, 'Arn'] });
export const resource = (type: string, Properties: object = {}): object => ({ Type: `AWS::${type}`, Properties });
export const policy = (...Statement: object[]): object => ({ Version: '2012-10-17', Statement });
