import { BlockList, isIP } from 'node:net';

const AWS_DOMAIN = /(^|\.)(amazonaws\.com(\.cn)?|amazonaws\.eu|aws|aws\.amazon\.com|amazonwebservices\.com\.cn)\.?$/i;
const API_DOMAIN = /\.(amazonaws\.com(\.cn)?|api\.aws)$/;
/** Where an SDK on EC2, ECS or EKS fetches its credentials. */
const METADATA_ADDRESS = /^(169\.254\.|fd00:ec2:)/i;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isAws(host: string): boolean {
  return AWS_DOMAIN.test(host) || METADATA_ADDRESS.test(host);
}

/** Whether the host is under a domain where AWS's services have their endpoints. */
export function isAwsApi(host: string): boolean {
  return API_DOMAIN.test(host);
}

export function isLoopback(host: string): boolean {
  const family = isIP(host);
  if (family === 0) return host === 'localhost';
  return LOOPBACK.check(host, family === 4 ? 'ipv4' : 'ipv6');
}
