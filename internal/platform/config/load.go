package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
	"go.yaml.in/yaml/v3"
)

var envOptions = env.Options{Prefix: "CHRONICLE_", UseFieldNameByDefault: true}

// Load reads the defaults, then the file, then the environment. The file is the given one, else
// CHRONICLE_CONFIG, else config.yaml in the home folder if it is there.
func Load(file string, environ []string) (Config, error) {
	variables := env.ToMap(environ)
	c := Default()
	c.Embedding.Cache = defaultCache(runtime.GOOS, variables)
	var err error
	if c.Home = variables["CHRONICLE_HOME"]; c.Home == "" {
		if c.Home, err = defaultHome(runtime.GOOS, variables); err != nil {
			return Config{}, err
		}
	}
	named := cmp.Or(file, variables["CHRONICLE_CONFIG"])
	if err := c.read(cmp.Or(named, filepath.Join(c.Home, "config.yaml"))); err != nil && (named != "" || !errors.Is(err, os.ErrNotExist)) {
		return Config{}, err
	}
	options := envOptions
	options.Environment = variables
	if err := env.ParseWithOptions(&c, options); err != nil {
		return Config{}, fmt.Errorf("read the CHRONICLE_ variables: %w", err)
	}
	for _, list := range []*[]string{
		&c.Exclude, &c.ExcludeFolders, &c.ExcludeAgents, &c.Policy.Exclude, &c.Policy.ExcludeFolders, &c.Policy.ExcludeAgents,
		&c.Peers.Ingest, &c.Peers.Search, &c.Peers.Insights, &c.Elasticsearch.URL, &c.Redis.URL, &c.Gateway.CorsOrigins,
	} {
		*list = trimmed(*list)
	}
	c.Insights.RefreshedPrices = filepath.Join(c.Home, "provider-prices.yaml")
	// A secret that was read from a file usually ends in a line break.
	for _, secret := range []*Secret{&c.Token, &c.Auth.Secret, &c.Auth.PreviousSecret, &c.Auth.IngestSecret} {
		*secret = Secret(strings.TrimSpace(string(*secret)))
	}
	return c, c.Validate()
}

func (c *Config) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("read settings: %w", err)
	}
	defer file.Close()
	decoder := yaml.NewDecoder(file)
	decoder.KnownFields(true)
	if err := decoder.Decode(c); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("read %s: %w", path, err)
	}
	return nil
}

func trimmed(list []string) []string {
	for i := range list {
		list[i] = strings.TrimSpace(list[i])
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

func defaultHome(goos string, variables map[string]string) (string, error) {
	switch home := variables["HOME"]; {
	case goos == "windows" && variables["LOCALAPPDATA"] != "":
		return filepath.Join(variables["LOCALAPPDATA"], "Chronicle"), nil
	case variables["XDG_DATA_HOME"] != "":
		return filepath.Join(variables["XDG_DATA_HOME"], "chronicle"), nil
	case home != "" && goos == "darwin":
		return filepath.Join(home, "Library", "Application Support", "Chronicle"), nil
	case home != "":
		return filepath.Join(home, ".local", "share", "chronicle"), nil
	}
	return "", errors.New("there is no home folder to keep data in; set CHRONICLE_HOME")
}
