"""What a site says after a login, as patterns for lower-case text."""

_WRONG = (
    "wrong|incorrect|invalid|not valid|unknown|not recogni[sz]ed|do(?:es)? not match|falsch\\w*|ungültig\\w*|"
    "incorrect[eoa]s?|invalides?|inválid[oa]s?|incorret[oa]s?|errat[oaie]|non valid[oaie]|onjuist\\w*|ongeldig\\w*|"
    "nieprawidłow\\w+|błędn\\w+|felaktig\\w*|forkert\\w*|неверн\\w+"
)
_CREDENTIALS = (
    "password|credentials|login|user ?name|passwort|anmeldedaten|zugangsdaten|mot de passe|identifiants?|contraseña|"
    "credenciales|senha|credenziali|wachtwoord|hasło|lösenord|adgangskode|пароль"
)
REFUSAL = (
    rf"\b(?:{_WRONG})\b[^.!?\n]{{0,30}}\b(?:{_CREDENTIALS})\b|\b(?:{_CREDENTIALS})\b[^.!?\n]{{0,30}}\b(?:{_WRONG})\b|"
    r"\b(?:log ?in|sign[- ]?in|authentication) (?:has )?failed|anmeldung (?:ist )?fehlgeschlagen|"
    r"échec de (?:la )?connexion"
)
SIGN_OUT = (
    r"\b(?:log|sign)[-_ ]?(?:out|off)\b|ausloggen|d[ée]connexion|cerrar sesi[oó]n|uitloggen|wyloguj|logga ut|log ud"
)
