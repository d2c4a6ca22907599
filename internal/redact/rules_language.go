package redact

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// foreignNames are words for secrets in other languages than English, separated by |. Those
// that are all ASCII are listed apart, as their rules can then run only where the words are.
var foreignNames = []struct {
	kind  kind
	words string
}{
	{password, "passwort|kennwort|mot de passe|motdepasse|mot_de_passe|mdp|contrasena|contrasenya|clave|senha|palavra-passe|" +
		"wachtwoord|haslo|heslo|losenord|passord|adgangskode|kodeord|salasana|sifre|parola|jelszo|lozinka|kata sandi|mat khau|matkhau"},
	{password, "contraseña|hasło|lösenord|şifre|jelszó|mật khẩu|пароль|пароля|парола|κωδικός|slaptažodis|" +
		"密码|密碼|口令|パスワード|暗証番号|비밀번호|비번|암호|รหัสผ่าน|पासवर्ड|סיסמה|كلمة المرور|كلمة السر|رمز عبور"},
	{key, "geheimnis|schluessel|secreto|segredo|chave|chiave|jeton|sleutel|klucz|anahtar"},
	{key, "schlüssel|clé|токен|ключ|секрет|密钥|秘钥|密鑰|金鑰|令牌|トークン|シークレット|キー|토큰"},
}

// languageRules find a value that has one of the foreignNames.
func languageRules() (rules []rule) {
	for _, names := range foreignNames {
		rules = append(rules, named(names.kind, names.words))
	}
	return rules
}

// kindAbroad is kindOf for a name that is exactly one of the foreignNames.
func kindAbroad(name string) kind {
	for _, names := range foreignNames {
		for word := range strings.SplitSeq(names.words, "|") {
			if strings.EqualFold(word, name) {
				return names.kind
			}
		}
	}
	return harmless
}

// named is the rule for some words, separated by |, that all name one kind of secret.
func named(k kind, list string) rule {
	var keywords []string
	for word := range strings.SplitSeq(list, "|") {
		keywords = append(keywords, word)
		// The keyword index ignores the case of ASCII letters only.
		if _, size := utf8.DecodeRuneInString(word); len(word) > utf8.RuneCountInString(word) && strings.ToUpper(word) != word {
			keywords = append(keywords, strings.ToUpper(word), strings.ToUpper(word[:size])+word[size:])
		}
	}
	pattern := `(?i)(?:` + strings.ReplaceAll(regexp.QuoteMeta(list), `\|`, "|") + `)`
	return rule{id: keywords[0], keywords: lowerAll(keywords), pattern: pattern, secrets: func(m match) []span {
		return append(tableAround(m.text, m.group(0)), statedAbroad(m, k))
	}}
}

// statedAbroad knows no grammar. It takes the value after an operator or, in a
// sentence, the first of the next few words that looks like a secret.
func statedAbroad(m match, k kind) span {
	name := m.group(0)
	if isLetter(m.text[name.end-1]) && isBase64(byteAt(m.text, name.end)) && m.text[name.end] != '=' ||
		name.end-name.start <= 5 && isLower(m.text[name.start]) && isLetter(byteAt(m.text, name.start-1)) {
		return span{} // The name is part of another word, as clave is of "enclave".
	}
	const reach, mostWords = 64, 5
	rest, _, _ := strings.Cut(m.text[name.end:min(name.end+reach, len(m.text))], "\n")
	if n := leading(rest, isToken); strings.HasPrefix(rest, "_") { // The name goes on, as in SENHA_BANCO.
		name.end, rest = name.end+n, rest[n:]
	}
	if after := strings.TrimLeft(rest, `"'* `); after != "" && among(after[0], ":=") {
		v := asciiPart(valueAt(m.text, name.end+len(rest)-len(strings.TrimLeft(after, ":=> "))))
		// A translation file gives the same name to a word of the language, which starts with a capital.
		literal := v.quoted && v.text != "" && !isUpper(v.text[0]) || after == rest && after[0] == '=' && shouted(name.of(m.text))
		if k.fits(v.text, literal) {
			return v.spanIn(m.text)
		}
	}
	for at, seen := name.end, 0; at < name.end+len(rest) && seen < mostWords; at++ {
		if c := m.text[at]; c <= ' ' || c >= utf8.RuneSelf || among(c, ":=") {
			continue
		}
		v := asciiPart(valueAt(m.text, at))
		switch {
		case strings.HasPrefix(v.text, Mask[:1]):
			return span{}
		case k.fits(v.text, false) && (has(v.text, isDigit) && has(v.text, isLetter) || seen <= 1) && !strings.Contains(v.text, "="):
			return v.spanIn(m.text)
		}
		at, seen = max(at, v.span().end), seen+1
	}
	return span{}
}

// asciiPart ends a bare value where Chinese, Japanese or Korean goes on with no space.
func asciiPart(v value) value {
	if !v.quoted {
		v.text = trimPunctuation(v.text[:leading(v.text, func(c byte) bool { return c < 0xe0 })])
	}
	return v
}
