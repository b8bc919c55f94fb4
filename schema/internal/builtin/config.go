package builtin

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func configRules(t table) {
	on[corev1.ConfigMap](t, fields{"data": keys(dataKey), "binaryData": all(keys(dataKey), each(func(v value) {
		if other := v.Parent().Beside("data").Entry(v.Name()); other.Exists() {
			v.Conflict(other, "is in `data` too: keep one of them")
		}
	}))}, fitsInStore("data", "binaryData"))
	on[corev1.Secret](t, fields{"data": keys(dataKey), "stringData": keys(dataKey), "type": secretOfType}, fitsInStore("stringData", "data"))
}

// fitsInStore adds up a map of texts and a map of base64.
func fitsInStore(plain, encoded string) rule {
	const most = 1 << 20
	return func(v value) {
		size, largest, at := 0, 0, v
		for _, name := range [...]string{plain, encoded} {
			for id, end := v.Get(name).Span(); id < end; id++ {
				text := v.At(id).Text()
				length := len(text)
				if name == encoded {
					length = (length - strings.Count(text, "\n") - strings.Count(text, "=")) * 3 / 4
				}
				if size += length; length > largest {
					largest, at = length, v.At(id)
				}
			}
		}
		if size > most {
			at.InvalidKey("brings the data to %d bytes, and an object holds at most %d", size, most)
		}
	}
}

// secretValue finds a key in a Secret, and gives what it stands for.
func secretValue(secret value, key string) (entry value, text string, found bool) {
	// A key with a null value counts.
	if entry = secret.Get("stringData").Entry(key); entry.Name() == key {
		return entry, entry.Text(), true
	}
	entry.Exists()
	entry = secret.Get("data").Entry(key)
	decoded, _ := base64.StdEncoding.DecodeString(entry.Text())
	return entry, string(decoded), entry.Name() == key
}

func secretOfType(kind value) {
	secret := kind.Parent()
	needKey := func(check func(entry value, text string), keys ...string) {
		mark := kind.Mark()
		defer kind.Forget(mark)
		for _, key := range keys {
			if entry, text, found := secretValue(secret, key); found {
				check(entry, text)
				return
			}
		}
		kind.Invalid("calls for the key %s, in `data` or `stringData`", listed(keys, "or"))
	}
	anyText := func(value, string) {}
	isJSON := func(entry value, text string) {
		if json.Unmarshal([]byte(text), new(map[string]any)) != nil {
			entry.Invalid("must hold a JSON object, as Docker's configuration file does")
		}
	}
	switch corev1.SecretType(kind.Text()) {
	case corev1.SecretTypeServiceAccountToken:
		secret.Need(when(kind), "metadata", "annotations", corev1.ServiceAccountNameKey)
	case corev1.SecretTypeDockercfg:
		needKey(isJSON, corev1.DockerConfigKey)
	case corev1.SecretTypeDockerConfigJson:
		needKey(isJSON, corev1.DockerConfigJsonKey)
	case corev1.SecretTypeBasicAuth:
		needKey(anyText, corev1.BasicAuthUsernameKey, corev1.BasicAuthPasswordKey)
	case corev1.SecretTypeSSHAuth:
		needKey(func(entry value, _ string) { notEmpty(entry) }, corev1.SSHAuthPrivateKey)
	case corev1.SecretTypeTLS:
		needKey(anyText, corev1.TLSCertKey)
		needKey(anyText, corev1.TLSPrivateKeyKey)
	}
}
