package gitremote

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParse(t *testing.T) {
	shop, pay := Remote{"github.com", "acme/shop"}, Remote{"dev.azure.com", "org/My Project/pay"}
	for remote, want := range map[string]Remote{
		"https://GitHub.com/acme/shop.git/":                                    shop,
		"git@github.com:acme/shop.git":                                         shop,
		"ssh://git@ssh.github.com:443/acme/shop":                               shop,
		"https://ana:p@ss/w#rd@github.com/acme/shop?token=x":                   shop,
		"https://org@dev.azure.com/org/My%20Project/_git/pay":                  pay,
		"git@ssh.dev.azure.com:v3/org/My%20Project/pay":                        pay,
		"https://org.visualstudio.com/DefaultCollection/My%20Project/_git/pay": pay,
		"https://dev.azure.com/org/_git/pay":                                   {"dev.azure.com", "org/pay/pay"},
		"ssh://git@git.example.com:2222/group/sub/app.git":                     {"git.example.com", "group/sub/app"},
		"/srv/git/shop.git":                                                    {}, "../shop": {}, `C:\src\shop`: {}, "file:///srv/shop": {}, "https://host": {}, "": {},
		"https://github.com/..git": {}, "https://github.com/../shop": {},
	} {
		got, ok := Parse(remote)
		assert.Equal(t, want, got, remote)
		assert.Equal(t, want != Remote{}, ok, remote)
	}
}
