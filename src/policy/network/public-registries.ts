/** The public package registries, and the hosts that they send downloads to. */
export const PUBLIC_REGISTRIES = [
  ...["registry.npmjs.org", "registry.npmjs.com", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io"],
  // node-gyp fetches Node's headers.
  "nodejs.org",
  ...["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
  ...["crates.io", "index.crates.io", "static.crates.io"],
  ...["proxy.golang.org", "sum.golang.org"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
  ...["rubygems.org", "index.rubygems.org", "api.nuget.org", "repo.packagist.org", "pub.dev", "repo.hex.pm"],
];
