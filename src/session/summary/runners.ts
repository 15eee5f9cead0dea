/** A word that shows, anywhere in a command, that tests are run. */
export const RUNNER_NAME =
  /\b(vitest|jest|mocha|rspec|phpunit|pytest|unittest|bats|ctest|tox|nextest|Invoke-Pester)\b/i;
