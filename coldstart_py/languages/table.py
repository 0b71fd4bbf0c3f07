"""The languages that we know, by file name. Readers import this module, so it imports nothing."""

# name: (family, folder of its rules and query, is code, extensions and whole file names)
ROWS: dict[str, tuple[str, str, bool, str]] = {
    "python": ("python", "python", True, ".py .pyi .pyw"),
    "typescript": ("javascript", "typescript", True, ".ts .tsx .mts .cts"),
    "javascript": ("javascript", "typescript", True, ".js .jsx .mjs .cjs"),
    "vue": ("javascript", "vue", True, ".vue"),
    "svelte": ("javascript", "svelte", True, ".svelte"),
    "astro": ("javascript", "astro", True, ".astro"),
    "angularjs": ("javascript", "angularjs", True, ""),  # a dialect: a script's text chooses it
    "java": ("java", "java", True, ".java"),
    "kotlin": ("java", "kotlin", True, ".kt .kts"),
    "groovy": ("java", "groovy", True, ".groovy .gvy .gradle .jenkinsfile Jenkinsfile"),
    "ruby": (
        "ruby",
        "ruby",
        True,
        ".rb .rake .gemspec .ru .jbuilder .builder .rabl .rsb Gemfile Rakefile Guardfile Podfile",
    ),
    "erb": ("ruby", "erb", True, ".erb"),
    "haml": ("ruby", "haml", True, ".haml"),
    "slim": ("ruby", "haml", True, ".slim"),
    "go": ("go", "go", True, ".go"),
    "rust": ("rust", "rust", True, ".rs"),
    "csharp": ("csharp", "csharp", True, ".cs .csx"),
    "php": ("php", "php", True, ".php .phtml"),
    "c": ("c", "c", True, ".c .h"),
    "cpp": ("c", "c", True, ".cpp .cc .cxx .c++ .hpp .hh .hxx .h++ .ipp .inl .tpp"),
    "swift": ("swift", "swift", True, ".swift"),
    "dart": ("dart", "dart", True, ".dart"),
    "scala": ("scala", "scala", True, ".scala .sc .sbt"),
    "elixir": ("elixir", "elixir", True, ".ex .exs"),
    "lua": ("lua", "lua", True, ".lua"),
    "bash": ("bash", "bash", True, ".sh .bash .zsh .bashrc .bash_profile .zshrc"),
    "sql": ("sql", "sql", True, ".sql"),
    "protobuf": ("protobuf", "protobuf", True, ".proto"),
    "graphql": ("graphql", "graphql", False, ".graphql .graphqls .gql"),
    "yaml": ("yaml", "yaml", False, ".yaml .yml"),
    "toml": ("toml", "toml", False, ".toml"),
    "xml": ("xml", "xml", False, ".xml .xsd .xsl .xslt .wsdl .csproj .props .targets .xaml"),
    "markdown": ("markdown", "markdown", False, ".md .markdown .mdx"),
    "env": ("env", "env", False, ".env .envrc"),
    "json": ("json", "json", False, ".json .jsonc"),
}

SCRIPT_CONFIGS = ("tsconfig.json", "jsconfig.json")  # a script follows the nearest, and of two in a folder the first

# Files that import rules read, by name or extension, and the language whose rules read them.
SETTINGS = {
    ".json": "typescript",  # package.json, and a tsconfig may extend a file of any name
    "pnpm-workspace.yaml": "typescript",
    "build.gradle": "java",
    "build.gradle.kts": "java",
    "pom.xml": "java",
    "Makefile": "c",
    "compile_flags.txt": "c",
    "pyproject.toml": "python",
    "setup.cfg": "python",
    "go.mod": "go",
    "go.work": "go",
    "CMakeLists.txt": "c",
    "Cargo.toml": "rust",
    "composer.json": "php",
    "pubspec.yaml": "dart",
    "Package.swift": "swift",
    ".csproj": "csharp",
}

_ALIASES = {"c++": "cpp", "c#": "csharp", "golang": "go", "shell": "bash", "dotenv": "env", "text": "text"}
_BY_ENDING = {ending: name for name, row in ROWS.items() for ending in row[3].split()}


def _extension(name: str) -> str:
    dot = name.rfind(".")
    return name[dot:].lower() if dot >= 0 else ""


def language_of(path: str) -> str:
    """The language of a root-relative path, or "text"."""
    name = path.rpartition("/")[2]
    language = _BY_ENDING.get(name) or _BY_ENDING.get(_extension(name))
    if language:
        return language
    if name.startswith(".env."):
        return "env"
    return "groovy" if name.startswith("Jenkinsfile.") else "text"


def language_named(name_or_extension: str) -> str | None:
    """The language that a user means by `python`, `py` or `.py`."""
    word = name_or_extension.lower()
    return word if word in ROWS else _ALIASES.get(word) or _BY_ENDING.get("." + word.removeprefix("."))


def family_of(language: str) -> str:
    """One name for the languages that call each other."""
    return ROWS[language][0] if language in ROWS else language


def is_code(language: str) -> bool:
    return language in ROWS and ROWS[language][2]


def settings_reader(path: str) -> str | None:
    """The language whose import rules read this file, if any."""
    name = path.rpartition("/")[2]
    return SETTINGS.get(name) or SETTINGS.get(_extension(name))
