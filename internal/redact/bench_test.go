package redact

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		_, _ = New(nil)
	}
}

func BenchmarkRedact(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 0))
	vocabulary := strings.Fields(`the to a and of in is for it that this with on be as not test file error function return
		code add use update fix run config request value type should when new data build change check call handler service
		user client server api response module import string method cache query token database index retry auth key`)
	var prose strings.Builder
	for prose.Len() < 20_000 {
		prose.WriteString(vocabulary[rng.IntN(len(vocabulary))] + " ")
	}
	b.Run("path", benchmark("internal/ledger/round_test.go"))
	b.Run("prose", benchmark(prose.String()))
	b.Run("labelled set", benchmark(strings.Join(labelledTexts(b), "\n")))
}

// BenchmarkHostile shows that time is linear: both sizes run at the same rate.
func BenchmarkHostile(b *testing.B) {
	for _, unit := range []string{
		"password=", "password=a1 ", "token:", "key", "curl -u a:", "mysql ", "://a:", "eyJ", "cookie: a=1b2c3d4e5f6g7;",
		"a,password\n", "| pw | a1 |\n", "password: |\n", "data:\n", "data\":{", "auth(", "insert into a (pw) values (", "\x1b[1mpw=", "密码|密码\n", "```pwd:\n", "pw=a1b2c3 ",
		"-----BEGIN PRIVATE" + " KEY-----",
	} {
		for _, size := range []int{20_000, 200_000} {
			b.Run(fmt.Sprint(unit, "/", size), benchmark(strings.Repeat(unit, size/len(unit))))
		}
	}
}

func benchmark(text string) func(*testing.B) {
	return func(b *testing.B) {
		f := newFilter(b)
		f.Redact(text)
		b.SetBytes(int64(len(text)))
		b.ReportAllocs()
		for b.Loop() {
			f.Redact(text)
		}
	}
}
