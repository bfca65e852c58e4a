"""The frameworks of Java and Kotlin."""

from snapshot.frameworks.jvm.jpa import JPA
from snapshot.frameworks.jvm.liquibase import LIQUIBASE
from snapshot.frameworks.jvm.spring import SPRING
from snapshot.frameworks.jvm.spring_security import SPRING_SECURITY
from snapshot.frameworks.jvm.spring_settings import SPRING_PROPERTIES, SPRING_SETTINGS

FRAMEWORKS = [SPRING, SPRING_SETTINGS, SPRING_SECURITY, SPRING_PROPERTIES, JPA, LIQUIBASE]
