package redact

// tokenRules find tokens by their shape alone: those that gitleaks lacks, and
// those that it finds only at an exact length or before a space or quote, which
// a token in a sentence or a URL often is not.
func tokenRules() []rule {
	token := func(id, pattern string, keywords ...string) rule {
		return rule{id: id, keywords: keywords, pattern: pattern, secret: func(m match) span {
			s := m.firstGroup()
			return when(random(s.of(m.text)) && !placeholder(s.of(m.text)), s)
		}}
	}
	return []rule{
		{id: "chronicle", keywords: []string{"chr_"}, pattern: `chr_[\w.-]{30,}`, secret: chronicleToken},
		token("jwt", `eyJ[\w-]{10,}\.[\w-]{10,}(?:\.[\w-]+){0,3}`, "eyj"),
		token("jwt-header", `eyJ(?:0eXAiOi|hbGciOi|4NXQiOi|raWQiOi)[\w-]{16,}(?:\.[\w-]*[\w-]|\.\.[\w-]+){0,4}`, "eyj"),
		token("github", `(?:gh[pousr]_|github_pat_)\w{30,}`, "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
		token("github-installation", `\bv1\.[0-9a-f]{40}\b`, "v1."),
		token("model-provider", `\b(?:sk-|gsk_|xai-|hf_|r8_|pplx-)[\w-]{30,}`, "sk-", "gsk_", "xai-", "hf_", "r8_", "pplx-"),
		token("stripe", `\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{16,}`, "k_live_", "k_test_", "whsec_"),
		token("slack", `\bxox[a-z]-[A-Za-z0-9-]{20,}`, "xox"),
		token("google", `\b(?:AIza|GOCSPX-|ya29\.)[\w-][\w.-]{24,}[\w-]`, "aiza", "gocspx-", "ya29."),
		{id: "aws-key-id", keywords: []string{"akia", "asia"}, pattern: `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, secret: groupIf(plausible)},
		token("npm", `\bnpm_[A-Za-z0-9]{36}\b`, "npm_"),
		token("nuget", `\boy2[a-z0-9]{43}\b`, "oy2"),
		token("docker", `\bdckr_[op]at_[\w-]{20,}`, "dckr_"),
		token("sendgrid", `\bSG\.[\w-]{20,}\.[\w-]{40,}`, "sg."),
		token("vault", `\bhv[sbr]\.[\w-]{24,}`, "hvs.", "hvb.", "hvr."),
		token("sourcegraph", `\bsgp_\w{40,}`, "sgp_"),
		token("tailscale", `\btskey-[a-z]{3,8}-[\w-]{20,}`, "tskey-"),
		token("telegram", `\d{8,10}:AA[\w-]{33}`, ":aa"),
		token("entra", `[\w~.-]{3}[78]Q~[\w~.-]{31,34}`, "q~"),
		token("azure-64", `[A-Za-z0-9+/]{76}(?:APIM|ACDb|\+ABa|\+AMC|\+ASt)[A-Za-z0-9+/]{6}==`, "apim", "acdb", "+aba", "+amc", "+ast"),
		token("azure-32", `[A-Za-z0-9+/]{33}(?:AIoT|\+ASb|\+AEh|\+ARm)[A-Za-z0-9+/]{6}=`, "aiot", "+asb", "+aeh", "+arm"),
		token("azure-functions", `[\w-]{44}AzFu[\w-]{6}==`, "azfu"),
		token("azure-identifiable", `[A-Za-z0-9]{52}JQQJ99[A-Za-z0-9]{26,30}`, "jqqj99"),
	}
}

// chronicleToken masks our own tokens even when they are spelled with words.
func chronicleToken(m match) span {
	s := m.group(0)
	if m.text[s.end-1] == '.' {
		s.end-- // The end of a sentence.
	}
	return s
}

// groupIf masks a match's first group if it passes the test.
func groupIf(secret func(string) bool) func(match) span {
	return func(m match) span { return when(secret(m.group(1).of(m.text)), m.group(1)) }
}
