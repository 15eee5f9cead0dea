/** What the model is told of hosts that it could not reach. */
export function describeRefusal(hosts: string[]): string {
  return `Refused: the goal's list of hosts lacks ${hosts.join(", ")}. If the work cannot be done without that, end your turn, and the user will be asked. Do not try another way there.`;
}
