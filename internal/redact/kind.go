package redact

import (
	"slices"
	"strings"
)

// nameKeywords are in the names that kindOf knows.
var nameKeywords = []string{"pass", "pw", "psw", "psk", "secret", "token", "key", "cred", "auth", "_pat"}

// secretName matches from a keyword to the end of the name that has it.
var secretName = `(?i)((?:` + strings.Join(nameKeywords, "|") + `)[\w-]{0,20})`

// A kind is what a name says about its value.
type kind int

const (
	harmless    kind = iota
	password         // chosen by a person, so it may look like anything
	key              // a credential, whatever its shape
	possibleKey      // a credential only if it looks like nothing else
)

func kindOf(name string) kind {
	parts := slices.DeleteFunc(slices.Collect(words(name)), func(w string) bool {
		return isDigit(w[0]) || listed(w, "prod production dev staging test live base b value data old new plain hex")
	})
	if len(parts) == 0 {
		return harmless
	}
	last, qualifier := strings.ToLower(parts[len(parts)-1]), ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	const owners = "db smtp mail admin user root redis mysql pg default auth ftp proxy ssh become store key ldap imap mq bind wifi vpn sudo rpc sql"
	// owned is true of a name such as DBPASS.
	owned := func(word string) bool {
		owner, ok := strings.CutSuffix(last, word)
		return ok && listed(owner, owners)
	}
	switch {
	case hasSuffix(last, "password passwd passphrase passcode") || listed(last, "pwd psw pswd pword passw psk requirepass"),
		owned("pass") || owned("pw") || owned("pwd"):
		return password
	case listed(last, "pass pw"):
		if listed(qualifier, owners) || last == "pw" && qualifier != "" {
			return password
		}
		return possibleKey
	case listed(last, "key token") && listed(qualifier, publicWords):
		return harmless
	case strings.HasSuffix(last, "secret") && shouted(name):
		return password
	case hasSuffix(last, "secret token apikey accesskey secretkey"),
		last == "key" && listed(qualifier, "api access secret private auth account signing encryption master "+
			"license client app subscription shared preshared admin service hmac functions"):
		return key
	case listed(last, "auth credential credentials cred creds pat"),
		last == "key" && shouted(name):
		return possibleKey
	}
	return harmless
}

// kindOfEach returns the kind of the members of a collection such as api_keys.
func kindOfEach(name string) kind {
	if !hasSuffix(name, "s S") {
		return harmless
	}
	return kindOf(name[:len(name)-1])
}

// fits reports whether v is a secret of this kind. A literal is known not to be
// code or prose.
func (k kind) fits(v string, literal bool) bool {
	switch k {
	case password:
		return literal && plausible(v) && !sentence(v) || unlikeProse(v) && !strings.Contains(v, " ")
	case key:
		return generated(v, 8) && (len(v) > 12 || literal || !publicID(v)) ||
			literal && len(v) >= 8 && only(v, isAlnum) && has(v, isDigit) && plausible(v)
	case possibleKey:
		return generated(v, 12) && !publicID(v)
	default:
		return false
	}
}

// sentence tells a label or message, as in a translation file, from a passphrase.
func sentence(v string) bool {
	return strings.Contains(v, " ") && (isUpper(v[0]) || mentions(v, "is must be the not or")) || !has(v, isAlnum)
}
