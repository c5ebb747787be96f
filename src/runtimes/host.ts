import { Activity } from './activity';
import { AwsEndpoint } from './aws-endpoint';
import { Timekeeper } from './timekeeper';
import { Emulator } from '../emulator';

/** What all the processes of one runner share. */
export interface ProcessHost {
  readonly emulator: Emulator;
  readonly timekeeper: Timekeeper;
  readonly activity: Activity;
  readonly endpoint: AwsEndpoint;
}
