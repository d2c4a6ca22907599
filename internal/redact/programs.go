package redact

// A program says where a command takes a credential that its flags do not name.
// Flags such as --password and --token are found in any command.
type program struct {
	// names are what the command may start with, separated by |.
	names  string
	places []place
}

func takes(names string, places ...place) program { return program{names, places} }

//nolint:misspell // Mosquitto is a broker.
func programs() []program {
	const curlSwitches = "46#fgGiIjJklLnNOqRsSvZ"
	return []program{
		// The web, and files over a network
		takes("curl",
			option{flags: "-u -U --user --proxy-user", switches: curlSwitches, holds: login(":")}.in,
			option{flags: "-E --cert --proxy-cert", switches: curlSwitches, holds: afterSeparator(":", unlikeProse)}.in,
			option{flags: "--pass --oauth2-bearer"}.in),
		takes("wget|aria2c", option{flags: "--password --http-password --ftp-password --proxy-password --http-passwd --ftp-passwd"}.in),
		takes("http|https|xh|hey", option{flags: "-a --auth", holds: login(":")}.in),
		takes("ab", option{flags: "-A -P", holds: login(":")}.in),
		takes("lftp", option{flags: "-u", holds: login(",")}.in),
		takes("ncftp|ncftpget|ncftpput|rdesktop|sshpass", option{flags: "-p", switches: "v", first: true}.in),
		takes("smbclient|smbget|rpcclient|winexe", option{flags: "-U --user", holds: login("%")}.in),
		takes("plink|pscp|psftp|putty", option{flags: "-pw"}.in),
		takes("xfreerdp|wlfreerdp|cmdkey|signtool|schtasks|psexec", option{flags: "/p /pass /rp"}.in),

		// Databases and brokers
		takes("mysql|mysqldump|mysqladmin|mysqlimport|mysqlcheck|mysqlshow|mysqlpump|mysqlbinlog|mysqlsh|mariadb|mariadb-dump|mariadb-admin",
			option{flags: "-p", switches: "ABCfNnrstv", attached: true}.in),
		takes("mysqladmin|mariadb-admin", after("password", operand(1))),
		takes("mongo|mongosh|mongodump|mongorestore|mongoexport|mongoimport|mongostat|cqlsh|cypher-shell|beeline|couchbase-cli", option{flags: "-p --password"}.in),
		takes("redis-cli|valkey-cli|keydb-cli|redis-benchmark", option{flags: "-a --pass"}.in, after("auth", lastOperand(1))),
		takes("sqlcmd|osql|isql|bcp|tsql|mosquitto_pub|mosquitto_sub|ipmitool", option{flags: "-P"}.in),
		takes("influx|clickhouse-client|rabbitmqadmin|svn", option{flags: "-password --password"}.in),
		takes("rabbitmqadmin", option{flags: "-p"}.in),
		takes("sqlplus|expdp|impdp|sqlldr|rman", anyOperand(oracleLogin)),
		takes("connect to|CONNECT TO", after("using", operandIf(1, unlikeProse))),
		takes("etcdctl", option{flags: "--user", holds: login(":")}.in),
		takes("rabbitmqctl", after("add_user change_password authenticate_user", operand(2))),
		takes("mosquitto_passwd|htpasswd", withSwitch('b', lastOperand(2))),
		takes("ldapsearch|ldapadd|ldapmodify|ldapdelete|ldapwhoami|ldappasswd", option{flags: "-w", switches: "cLvxZ"}.in),
		takes("ldappasswd|slappasswd", option{flags: "-s"}.in),

		// Registries and clouds
		takes("docker login|podman login|buildah login|nerdctl login|skopeo login|oras login|crane auth login|registry login|az login|acr login|oc login|cf login|fly login|twine upload",
			option{flags: "-p --password"}.in),
		takes("skopeo|podman|buildah", option{flags: "--creds --src-creds --dest-creds", holds: login(":")}.in),
		takes("cf auth", operand(2)),
		takes("nuget push", option{flags: "-k -ApiKey", apart: true}.in),
		takes("mc alias set|mc config host add", operand(4)),
		takes("vault login|vault auth|operator unseal|cargo login|authtoken|setApiKey", anyOperand(whole(longKey))),
		takes("gh secret set", option{flags: "-b --body"}.in),
		takes("keyvault secret set", option{flags: "--value"}.in),
		takes("put-parameter", given("SecureString", option{flags: "--value"}.in)),
		takes("secretsmanager", option{flags: "--secret-string", holds: whole(unlikeCode)}.in),
		takes("create secret", option{flags: "--from-literal", holds: afterSeparator("=", unlikeProse)}.in),
		takes("pulumi config set", given("--secret", lastOperand(2))),
		takes("composer config", given("http-basic.", operand(3))),
		takes("bundle config", anyOperand(afterSeparator(":", unlikeProse))),
		takes("config set|git config|poetry config|configure set|secrets set|setx|setenv|set -x|set -gx|set -Ux", setting),
		takes("reset-admin-password", operand(1)),

		// Keys, archives and the machine's own accounts
		takes("openssl", option{flags: "-k -K", apart: true}.in, option{flags: "-pass -passin -passout -password", holds: opensslPassword}.in),
		takes("openssl passwd|mkpasswd", anyOperand(whole(unlikeProse))),
		takes("ssh-keygen", option{flags: "-N -P", switches: "pqy"}.in),
		takes("gpg", option{flags: "--passphrase"}.in),
		takes("keytool|jarsigner", option{flags: "-storepass -keypass -srcstorepass -deststorepass -srckeypass -destkeypass -new"}.in),
		takes("zip|unzip", option{flags: "-P", switches: "0123456789ejoqr"}.in),
		takes("7z|7za|7zz|rar|unrar", option{flags: "-p -hp", attached: true}.in),
		takes("-keychain", option{flags: "-p"}.in),
		takes("add-generic-password|add-internet-password", option{flags: "-w"}.in),
		takes("security import", option{flags: "-P"}.in),
		takes("set-key-partition-list", option{flags: "-k"}.in),
		takes("snmpwalk|snmpget|snmpset|snmpbulkwalk", option{flags: "-A -X"}.in, option{flags: "-c", holds: whole(unlikeProse)}.in),
		takes("useradd|usermod", option{flags: "-p", switches: "m"}.in),
		takes("net user|net use", operandIf(2, unlikeProse), operandIf(3, unlikeProse)),
		takes("dscl", after("-passwd", anyOperand(whole(typedPassword)))),
		takes("user add|users add|admins add|user create|create-user|add-user|adduser|add_user|set-password|setpassword|change-password|passwd",
			operandIf(2, typedPassword)),
		takes("wpa_passphrase", operand(2)),
		takes("nmcli", after("password wifi-sec.psk", operand(1))),
	}
}
