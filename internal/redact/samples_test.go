package redact

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A sample is one line of the model-labelled set, with its blanks filled in.
type sample struct {
	template, text string
	secrets        []string
}

var (
	marked = regexp.MustCompile(`(?s)«(.*?)»`)
	blank  = regexp.MustCompile(`‹(\w+) ?(\d*)›`)
)

// samples reads a file of testdata. In a line, «...» marks a secret, ‹kind n›
// is n random characters, ⏎ is a newline, ⇥ a tab and ␛ an escape. ¦ is nothing:
// it breaks up what a secret scanner would otherwise find in this repository.
func samples(tb testing.TB, name string, seed uint64) []sample {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(tb, err)
	rng := rand.New(rand.NewPCG(seed, 0))
	var all []sample
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && !strings.HasPrefix(line, "## ") {
			all = append(all, fill(rng, line))
		}
	}
	return all
}

func fill(rng *rand.Rand, template string) sample {
	text := blank.ReplaceAllStringFunc(template, func(b string) string {
		m := blank.FindStringSubmatch(b)
		n, _ := strconv.Atoi(m[2])
		return generate(rng, m[1], n)
	})
	text = strings.NewReplacer("⏎", "\n", "⇥", "\t", "␛", "\x1b", "¦", "").Replace(text)
	s := sample{template: template, text: marked.ReplaceAllString(text, "$1")}
	for _, m := range marked.FindAllStringSubmatch(text, -1) {
		s.secrets = append(s.secrets, m[1])
	}
	return s
}

func generate(rng *rand.Rand, kind string, n int) string {
	const (
		digits = "0123456789"
		small  = "abcdefghijklmnopqrstuvwxyz"
		big    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		alnum  = digits + small + big
	)
	chars := func(alphabet string, n int) string {
		b := make([]byte, n)
		for i := range b {
			b[i] = alphabet[rng.IntN(len(alphabet))]
		}
		return string(b)
	}
	word := func() string {
		nouns := strings.Fields("walrus copper meadow lantern orchid thunder biscuit harbour falcon pepper glacier mitten")
		return nouns[rng.IntN(len(nouns))]
	}
	switch kind {
	case "word":
		return word()
	case "human":
		w := word()
		return strings.ToUpper(w[:1]) + w[1:] + chars(digits, 2+rng.IntN(3)) + chars("!#@*", rng.IntN(2))
	case "uuid":
		hex := func(n int) string { return generate(rng, "hex", n) }
		return hex(8) + "-" + hex(4) + "-4" + hex(3) + "-a" + hex(3) + "-" + hex(12)
	case "basic":
		return base64.StdEncoding.EncodeToString([]byte(word() + ":" + chars(alnum, 12)))
	case "jwt":
		encode := base64.RawURLEncoding.EncodeToString
		return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(`{"sub":"`+chars(alnum, 20)+`"}`)) + "." + generate(rng, "url", 43)
	case "pem64":
		return base64.StdEncoding.EncodeToString([]byte("-----BEGIN RSA PRIVATE" + " KEY-----\n" + chars(alnum, 200)))
	}
	return chars(map[string]string{
		"digit": digits, "hex": digits + "abcdef", "lower": digits + small, "upper": digits + big, "alpha": small + big,
		"bech32": "QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7L",
		"alnum":  alnum, "b64": alnum + "+/", "url": alnum + "-_", "symbols": alnum + "!@#$%^&*-_+",
	}[kind], n)
}

// leaked reports whether any eight characters in a row of a secret survive.
func leaked(secret, clean string) bool {
	n := min(8, len(secret))
	for i := range len(secret) - n + 1 {
		if strings.Contains(clean, secret[i:i+n]) {
			return true
		}
	}
	return false
}
