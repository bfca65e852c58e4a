"""Java and Kotlin: Spring and JPA."""
