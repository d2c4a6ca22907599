package redact

import (
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestMasksOnlyTheValue(t *testing.T) {
	f := newFilter(t)
	rng := rand.New(rand.NewPCG(1, 0))
	for _, template := range []string{
		"use «ghp_‹alnum 36›» with postgres://app:«‹alnum 19›»@db.example.com/shop",
		"postgres://app:«‹alnum 6›@‹alnum 6›»@db.example.com/shop?owner=jo@example.com",
		"db:⏎  password: «‹alnum 21›»⏎  host: db",
		"PGPASSWORD=«‹alnum 23›» psql -c 'select 1'",
		"Server=db;Password=«‹alnum 6›;‹digit 4›»;User Id=sa",
		`{"password": "«‹alnum 6›\"‹alnum 6›»", "user": "jo"}`,
		`{\"password\":\"«‹alnum 12›»\"}`,
		"GET /items?token=«‹alnum 24›»&page=2",
		"secret: {password: «‹human›»}",
		"AWS_SESSION_TOKEN=«‹b64 900›» aws s3 ls",
		"Send Authorization: Bearer «‹alnum 25›».",
		"Cookie: theme=dark; session=«‹alnum 40›»; lang=en",
		"curl -u admin:«‹human›» localhost",
		"mysql -u root -p«‹alnum 12›» shop",
		"The password is «‹human›», I think.",
		"It printed «chr_‹url 40›».",
		"«glpat-‹alnum 26›» is longer than its rule expects",
		"https://a.example.net/f?sig=«‹alnum 40›»&sp=r",
		"-----BEGIN PRIVATE¦ KEY-----⏎«‹b64 64›⏎‹b64 10›==»⏎-----END PRIVATE KEY-----⏎commit ‹hex 40›",
		`"-----BEGIN PRIVATE¦ KEY-----\n«‹b64 64›\n‹b64 10›==»\n-----END PRIVATE KEY-----\n"`,
		"-----BEGIN PRIVATE¦ KEY-----⏎«‹b64 64›⏎‹b64 64›»⏎Why does this not parse?",
		`curl -fsSu "admin:«‹alnum 6› ‹alnum 6›»" localhost && echo done`,
		`["mysql", "-uroot", "-p«‹human›»", "shop"]`,
		"sshpass -p «‹human›» ssh -p 2222 nas",
		"htpasswd -nbB jo «‹word›‹word›» > users",
		"db:5432:shop:app:«‹alnum 6›:‹alnum 6›»⏎next line",
		"Access key ID,Secret access key⏎«AKIA‹upper 16›»,«‹b64 40›»",
		"stored earlier as [REDACTED],«‹b64 40›»",
		"| user | password | since |⏎|---|---|---|⏎| jo2026 | `«‹human›»` | 2026-03-01 |⏎| sam | «‹word›‹word›» | |",
		"db:⏎  password: |⏎    «‹alnum 20›»⏎  host: db2026",
		"get(url, auth=('admin2026', '«‹human›»'))",
		"数据库密码是«‹human›»，请连接",
		"kind: ConfigMap⏎data:⏎  a: ‹basic›⏎---⏎kind: Secret⏎data:⏎  a: «‹basic›»⏎type: Opaque",
		"items:⏎- data:⏎    a: «‹basic›»⏎  kind: Secret⏎- data:⏎    a: ‹basic›⏎  kind: ConfigMap",
		"␛[1mPASSWORD␛[0m=␛[32m«‹alnum 8›␛[1m‹alnum 8›»␛[0m ok",
	} {
		s := fill(rng, template)
		want := s.text
		for _, secret := range s.secrets {
			want = strings.Replace(want, secret, Mask, 1)
		}
		got, n := f.Redact(s.text)
		assert.Equal(t, want, got)
		assert.Len(t, s.secrets, n, template)
	}
}

func TestGitleaksConditions(t *testing.T) {
	s := newScanner(gitleaksRules())
	rng := rand.New(rand.NewPCG(1, 0))
	for name, template := range map[string]string{
		"match":           "«pul-‹hex 40›»",
		"secret group":    "sonar.login=«‹hex 40›»",
		"low entropy":     "pul-" + strings.Repeat("ab", 20),
		"missing keyword": "pat‹alnum 14›.‹hex 64›",
		"global stopword": "ghp_¦abcdefghijklmnopqrstuvwxyz‹alnum 10›",
		"allowed secret":  "s.‹alpha 24›",
		"allowed match":   "key_alias = ‹alnum 30›",
		"allowed line":    "RUN --mount=type=secret,id=a key=‹alnum 30›",
		"path only":       `<add key="Password" value="‹word›‹word›" />`,
	} {
		sample := fill(rng, template)
		var got []string
		for _, found := range merge(s.secrets(sample.text)) {
			got = append(got, found.of(sample.text))
		}
		assert.Equal(t, sample.secrets, got, name)
	}
}

func TestOrganisationRules(t *testing.T) {
	tests := []struct {
		name       string
		rule       Rule
		text, want string
	}{
		{"whole match", Rule{Pattern: `ACME-\d{4}`}, "use ACME-1234.", "use [REDACTED]."},
		{"first group", Rule{Pattern: `pin (\d+)( now)?`}, "pin 1234 now", "pin [REDACTED] now"},
		{"unused group", Rule{Pattern: `pin(\d+)?`}, "pin", "pin"},
		{"keyword in any case", Rule{Pattern: `\d{4}`, Keywords: []string{"Door"}}, "1234 opens the DOOR", "[REDACTED] opens the DOOR"},
		{"keyword absent", Rule{Pattern: `\d{4}`, Keywords: []string{"door"}}, "1234", "1234"},
		{"empty match", Rule{Pattern: `z*`}, "abc", "abc"},
		{"matches inside a mask", Rule{Pattern: `[A-Z]{3}`}, "ABC [REDACTED] [REDAC", "[REDACTED] [REDACTED] [REDAC"},
		{"matches a cut mask", Rule{Pattern: `pin=(\S+)`}, "pin=[RED…", "pin=[RED…"},
		{"goes on after a mask", Rule{Pattern: `pin=(\S+)`}, "pin=[REDACTED]12", "pin=[REDACTED]"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.rule.ID = "acme"
			got, _ := newFilter(t, tt.rule).Redact(tt.text)
			assert.Equal(t, tt.want, got)
		})
	}
}

func TestNewNamesTheBadRule(t *testing.T) {
	for want, rule := range map[string]Rule{
		`rule 2 ("acme"): error parsing regexp`: {ID: "acme", Pattern: "("},
		`rule 2 ("acme"): pattern is missing`:   {ID: "acme"},
		`rule 2 ("acme"): a keyword is empty`:   {ID: "acme", Pattern: "a", Keywords: []string{""}},
		`rule 2 (""): id is missing`:            {Pattern: "a"},
	} {
		_, err := New([]Rule{{ID: "good", Pattern: "a"}, rule})
		assert.ErrorContains(t, err, want)
	}
}

func TestVersionFollowsTheRules(t *testing.T) {
	versions := map[string]bool{}
	for _, extra := range [][]Rule{
		nil,
		{{ID: "a", Pattern: "a"}},
		{{ID: "a", Pattern: "b"}},
		{{ID: "a", Pattern: "b", Keywords: []string{"b"}}},
	} {
		version := newFilter(t, extra...).Version()
		assert.Equal(t, version, newFilter(t, extra...).Version())
		versions[version] = true
	}
	assert.Len(t, versions, 4)
}

func TestSecondPassChangesNothing(t *testing.T) {
	f := newFilter(t)
	texts := labelledTexts(t)
	for _, text := range texts {
		clean, _ := f.Redact(text)
		for _, m := range masksIn(clean) {
			for cut := m.start + 1; cut <= m.end; cut++ {
				requireSettled(t, f, clean[:cut])
			}
		}
	}
	mixed := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(texts), rapid.SampledFrom([]string{" ", "\n", `"`, "="})), 1, 6)
	for seed := range 1000 {
		clean, _ := f.Redact(strings.Join(mixed.Example(seed), ""))
		requireSettled(t, f, clean)
	}
}

func requireSettled(t *testing.T, f *Filter, text string) {
	t.Helper()
	again, n := f.Redact(text)
	require.Equal(t, text, again)
	require.Zero(t, n, text)
}

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	f := newFilter(t)
	assert.Zero(t, testing.AllocsPerRun(1000, func() { f.Redact("refresh it before you call the api") }))
}

func TestConcurrentFirstUse(t *testing.T) {
	f, texts := newFilter(t), labelledTexts(t)
	counts := make([]int, 4)
	var wg sync.WaitGroup
	for i := range counts {
		wg.Go(func() {
			for _, text := range texts {
				_, n := f.Redact(text)
				counts[i] += n
			}
		})
	}
	wg.Wait()
	assert.Equal(t, counts[:3], counts[1:])
}

func FuzzRedact(f *testing.F) {
	for _, text := range labelledTexts(f) {
		f.Add(text)
	}
	filter := newFilter(f)
	f.Fuzz(func(t *testing.T, text string) {
		clean, _ := filter.Redact(text)
		requireSettled(t, filter, clean)
	})
}
