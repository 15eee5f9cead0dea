import { RUNNER_NAME } from "./runners.ts";

const TEST_VERB =
  /\b(npm|pnpm|yarn|bun|deno|cargo|go|dotnet|mvnw?|gradlew?|make|just|mix|swift|flutter|rake)\b[^|;&\n]{0,60}[\s:]tests?\b/;
const TEST_SCRIPT =
  /(\b(node|python3?|bash|sh|pwsh|ruby|tsx)\s|(^|\s)\.[/\\])[^|;&\n]{0,80}(?<![a-z])(tests?|spec)(?![a-z])/;
const NOT_A_RUN = /^\s*(cat|grep|rg|ls|git|echo|which|rm|mkdir)\b|\b(install|add|i)\s/;

const FAILURE_REPORT = /\b[1-9]\d* (failed|failing)\b|^\W*fail [1-9]|^(FAIL|FAILED|not ok)\b/m;

const ENGLISH_CLAIM =
  /\b(tests?|specs?|suite|checks)\b.{0,40}\b(pass(es|ed|ing)?|green|succeed(s|ed)?)\b|\bpass(es|ed|ing)\b.{0,20}\btests?\b/i;
const CHINESE_CLAIM =
  /(测试|測試|单测|用例).{0,15}(通过|通過|全过|全绿|跑通|成功)|(通过|通過|跑通)了?(所有|全部|了).{0,6}(测试|測試|用例)/;
const ENGLISH_DOUBT = /\b(not|never|cannot|unable|fail\w*|except|should|would|will|if|once|until|whether)\b|n['’]t\b/i;
const CHINESE_DOUBT = /[未没沒]|不(通|能|成)|无法|無法|失败|失敗|应该|應該|如果|是否|才能|除了/;
const NONE_FAILED =
  /\b(0|no|zero|without) (tests? )?fail\w*|\b(previously |formerly )?failing (?=tests?\b.{0,10}\bnow\b)|(没有|无|0 ?个?)失败/gi;

export function runsTests(command: string): boolean {
  return command
    .split(/[|;&\n]/)
    .some(
      (part) => !NOT_A_RUN.test(part) && [RUNNER_NAME, TEST_VERB, TEST_SCRIPT].some((pattern) => pattern.test(part)),
    );
}

/** `npm test | tail` ends with the status of `tail`, so only its output can tell. */
export function hidesFailure(command: string, output: string): boolean {
  return /[|;]/.test(command) && FAILURE_REPORT.test(output);
}

/** For a run that has not ended, such as a watcher's. */
export function reportsSuccess(output: string): boolean {
  return /\bpass(ed|ing)?\b|^ok\b/im.test(output) && !FAILURE_REPORT.test(output);
}

/** The sentence in which a reply says, without reservation, that the tests pass. */
export function passingClaim(reply: string): string | undefined {
  return reply
    .split(/(?<=[.!?])\s|[。！？\n]/)
    .find((sentence) => {
      const plain = sentence.replace(NONE_FAILED, "");
      const claims = ENGLISH_CLAIM.test(plain) || CHINESE_CLAIM.test(plain);
      return claims && !ENGLISH_DOUBT.test(plain) && !CHINESE_DOUBT.test(plain);
    })
    ?.trim();
}
