/** Each command ships as a file of its own, since Node parses all of a file before it runs any of it. */

/**
 * For each command, the flags whose code no other run should have to parse, and the imports that load that code.
 * A run with such a flag gets the command's `-full` file.
 */
export const HEAVY_FLAGS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  check: { '--fix': './fix-templates', '--deployed': './deployed-inputs' },
  drill: { '--handlers': '../../own-code/drills', '--deployed': './deployed-inputs' },
  diff: { '--deployed': './deployed' },
  cost: {},
  serve: {},
  dlq: {},
};

export const COMMANDS = Object.keys(HEAVY_FLAGS);

/** The name of the file that can run a command line. Any command's file can give the general help. */
export function bundleFor(args: readonly string[]): string {
  const wanted = args[0] === 'help' ? args[1] : args[0];
  const command = COMMANDS.includes(wanted) ? wanted : COMMANDS[0];
  const isHeavy = args.some((word) => Object.hasOwn(HEAVY_FLAGS[command], word.split('=')[0]));
  return `cli-${command}${isHeavy ? '-full' : ''}`;
}
